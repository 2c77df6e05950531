#pragma once

#include "spectral/clusterer/kmeans.hpp"
#include "spectral/defaults/kinds.hpp"
#include "spectral/defaults/steps/valleys.hpp"

namespace spectral::detail {

/// k-means on a sample of the points themselves: the widest scale there is. A graph of neighbours
/// cannot see across a step of a rounded column, and on a long line it takes chance gaps for real.
/// Straight cuts can, but they deserve trust only where each runs through a deep valley.
/// In high dimension they are tried only for the sake of far points.
class StraightCuts {
 public:
  StraightCuts(const SolvedGraph& solved, const Space& points, int most, Run& run)
      : points_(points), run_(run), origin_(points.columns()) {
    const int middle = central_point(points);
    points.read(middle, origin_.data());

    // Far points are sampled more often, so that a far group of five is seen.
    const Array<int> all = sequence(points.size());
    Array<double> far(points.size());
    run.parallel_for(far.size(), grain_for(4 + points.columns() / 4), [&](Index begin, Index end) {
      points.distances(middle, Span<const int>(all).slice(begin, end), &far[begin]);
    });
    const double farthest = *std::max_element(far.begin(), far.end());
    for (double& length : far)
      length = farthest > 0 ? (length / farthest) * (length / farthest) : 1;
    const double total = sum_of(far.data(), far.size());
    Array<double> few;
    for (const int i : Random(0).sample(far.size(), 63)) few.push_back(far[i]);
    const bool has_far_points =
        tuning::far_ratio * tuning::far_ratio * median_of(std::move(few)) < 1;
    if (!has_far_points && !has_shapes(solved.graph)) return;

    sample_ = sample_by(solved, 128 + 32.0 * most, 1, [&](int i) { return far[i] / total; }, run);
    rows_ = scaled_at(sample_.vertices);
    unit_ = std::sqrt(rows_.rowwise().squaredNorm().maxCoeff());
    if (unit_ > 0) rows_ /= unit_;
  }

  /// Whether k-means with `count` centres cuts only through deep valleys.
  bool find(int count) {
    if (!run_k_means(count)) return false;
    const Profiles profiles(rows_, sample_.weights, labels_, count);
    bool deep = true;
    profiles.for_each_adjacent(
        [&](int a, int b) { return deep = profiles.between(a, b, tuning::deep_valley).valley; });
    return deep;
  }

  /// Those of `count` cells of k-means that have a valley all around them.
  Array<int> find_islands(int count) {
    if (!run_k_means(count)) return {};
    const Profiles profiles(rows_, sample_.weights, labels_, count);
    Array<std::uint8_t> joined(count, 0);
    profiles.for_each_adjacent([&](int a, int b) {
      if ((joined[a] == 0 || joined[b] == 0) &&
          !profiles.between(a, b, tuning::shallow_valley, false).valley)
        joined[a] = joined[b] = 1;
      return true;
    });
    Array<int> islands;
    for (int cell = 0; cell < count; ++cell) {
      if (joined[cell] == 0) islands.push_back(cell);
    }
    return islands;
  }

  /// Whether a cell holds most of one of these clusters.
  [[nodiscard]] bool is_among(int cell, Span<const int> labels, int count) const {
    Array<double> inside(count, 0.0);  // less what lies outside
    for (Index s = 0; s < labels_.size(); ++s)
      inside[labels[sample_.vertices[s]]] += (labels_[s] == cell ? 1 : -1) * sample_.weights[s];
    return *std::max_element(inside.begin(), inside.end()) > 0;
  }

  /// Whether the cuts that were found divide one of these clusters, or take a whole one for two.
  [[nodiscard]] bool differ_from(Span<const int> labels) const {
    Block<double> common = RowMatrix<double>::Zero(centers_.rows(), centers_.rows());
    for (Index s = 0; s < labels_.size(); ++s)
      common(labels[sample_.vertices[s]], labels_[s]) += sample_.weights[s];
    const double kept = 1 - tuning::real_difference;
    for (Index c = 0; c < common.rows(); ++c) {
      if (common.row(c).maxCoeff() < kept * common.row(c).sum() ||
          common.col(c).maxCoeff() < kept * common.col(c).sum())
        return true;
    }
    return false;
  }

  /// The labels of all points.
  [[nodiscard]] Array<int> labels() const {
    Array<int> labels = sequence(points_.size());
    const Centers table(centers_);
    run_.parallel_for(labels.size(), 1024, [&](Index begin, Index end) {
      const Block<float> rows = scaled_at(Span<const int>(labels).slice(begin, end)).cast<float>();
      table.match(strided(rows),
                  [&](Index r, const Centers::Match& match) { labels[begin + r] = match.center; });
    });
    return labels;
  }

 private:
  bool run_k_means(int count) {
    if (rows_.rows() < 2 * Index{count} || !(unit_ > 0)) return false;
    const Block<float> rows = rows_.cast<float>();
    centers_ =
        seeded_centers(rows, sample_.weights, count, Random(run_.options().seed, count), run_);
    labels_ = lloyd(rows, sample_.weights, centers_, tuning::quick_steps, 0, run_);
    return true;
  }

  // Of a few points, the one that is nearest to the others.
  static int central_point(const Space& points) {
    const Array<int> few = Random(0).sample(points.size(), 9);
    Array<double> lengths(few.size());
    std::pair<double, int> best{unlimited, few[0]};
    for (const int i : few) {
      points.distances(i, few, lengths.data());
      best = std::min(best, {median_of(lengths), i});
    }
    return best.second;
  }

  [[nodiscard]] Block<double> scaled_at(Span<const int> chosen) const {
    Block<double> rows = coordinates_at(points_, chosen);
    for (Index s = 0; s < rows.rows(); ++s) rows.row(s) = (rows.row(s) - origin_) / unit_;
    return rows;
  }

  const Space& points_;
  Run& run_;
  Eigen::RowVectorXd origin_;
  double unit_ = 1;
  Sample sample_;
  Block<double> rows_;
  Block<float> centers_;
  Array<int> labels_;
};

}  // namespace spectral::detail
