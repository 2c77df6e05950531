#pragma once

#include "spectral/clusterer/kmeans.hpp"
#include "spectral/clusterer/rotation.hpp"
#include "spectral/core/decay.hpp"
#include "spectral/defaults/kinds.hpp"

namespace spectral::detail {

inline double entropy(const Array<double>& shares) {
  double sum = 0;
  for (const double share : shares) sum -= share > 0 && share < 1 ? share * std::log(share) : 0;
  return sum;
}

/// What diffusion leaves of the first `width` eigenvectors in the time that the one after `count`
/// takes to fade.
inline Eigen::VectorXd damping(const Eigen::VectorXd& values, Index count, Index width) {
  Eigen::VectorXd scales(width);
  for (Index j = 0; j < width; ++j) {
    scales[j] = std::exp(
        -std::min(negligible_exponent, (values[j] - values[0]) / (values[count] - values[0])));
  }
  return scales;
}

/// Labels, and whether a clear gap leaves no doubt about them.
struct Labeling {
  Array<int> of;
  bool clear = false;
};

/// A quick labelling of a sample: pivoted QR on the first `count` eigenvectors, then k-means on
/// their unit rows.
class TrialLabeling {
 public:
  TrialLabeling(const SolvedGraph& solved, const Sample& sample, Index count, int steps, Run& run)
      : solved_(&solved),
        sample_(&sample),
        run_(&run),
        scales_(Eigen::VectorXd::Ones(count)),
        rows_(unit_rows(sample.vertices)) {
    Array<double> lengths;
    for (const int vertex : sample.vertices) lengths.push_back(leverage(solved, vertex, count));
    const Array<int> pivots = pivot_rows(rows_, lengths, run);
    Block<float> directions = rows_at(rows_, pivots);
    const double longest = lengths[pivots[0]];
    for (int c = 0; c < count; ++c) {
      directions.row(c) *= static_cast<float>(lengths[pivots[c]] / longest);
    }
    labels_ = along_axes(rows_, nearest_axes(directions), false, run);
    for (int c = 0; c < count; ++c) labels_[pivots[c]] = c;
    settle(count, steps);
  }

  /// Goes on with k-means on the first `width` eigenvectors, damped by diffusion.
  /// The spare ones then sharpen the borders.
  void diffuse(Index width) {
    const Index count = centers_.rows();
    const Eigen::VectorXd& values = solved_->pairs.values;
    if (width <= count || !(values[count] > values[0])) return;
    scales_ = damping(values, count, width);
    rows_ = unit_rows(sample_->vertices);
    settle(count, tuning::sample_steps);
  }

  [[nodiscard]] const Array<int>& sample_labels() const { return labels_; }
  /// The embedded rows of the sample.
  [[nodiscard]] const RowMatrix<float>& sample_rows() const { return rows_; }
  [[nodiscard]] int count() const { return static_cast<int>(centers_.rows()); }

  /// The share of the points that each cluster stands for.
  [[nodiscard]] Array<double> shares() const {
    const double total = std::accumulate(sample_->weights.begin(), sample_->weights.end(), 0.0);
    Array<double> sums(count(), 0.0);
    for (Index i = 0; i < labels_.size(); ++i) sums[labels_[i]] += sample_->weights[i] / total;
    return sums;
  }

  /// How many clusters have at least this share of the points.
  [[nodiscard]] int sizable(double least) const {
    const Array<double> parts = shares();
    return static_cast<int>(
        std::ranges::count_if(parts, [&](double share) { return share >= least; }));
  }

  /// 1 if all rows of each cluster coincide, and less the more they scatter.
  [[nodiscard]] double tightness() const {
    const Array<double> parts = shares();
    double sum = 0;
    for (Index c = 0; c < count(); ++c) sum += parts[c] * centers_.row(c).squaredNorm();
    return sum;
  }

  /// Labels for all vertices, after up to `steps` more of k-means on them.
  [[nodiscard]] Array<int> labels_for_all(int steps) const {
    if (sample_->vertices.size() == solved_->graph.size()) return labels_;
    Block<float> centers = centers_;
    return lloyd(unit_rows({}), solved_->weights(), centers, steps, tuning::settled_share, *run_);
  }

 private:
  [[nodiscard]] Block<float> unit_rows(Span<const int> chosen) const {
    return embedded_rows(solved_->pairs.vectors, chosen, scales_, true, *run_);
  }

  void settle(Index count, int steps) {
    centers_ = RowMatrix<float>::Zero(count, rows_.cols());
    move_to_means(rows_, sample_->weights, labels_, centers_, *run_);
    labels_ = lloyd(rows_, sample_->weights, centers_, steps, tuning::settled_share, *run_);
  }

  const SolvedGraph* solved_;
  const Sample* sample_;
  Run* run_;
  Eigen::VectorXd scales_;
  Block<float> rows_;
  Block<float> centers_;
  Array<int> labels_;
};

}  // namespace spectral::detail
