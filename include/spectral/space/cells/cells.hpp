#pragma once

#include <cmath>

#include "spectral/core/centers.hpp"
#include "spectral/space/cells/tile.hpp"

namespace spectral::detail {

/// High-dimensional points cut into balls of up to 256 (more beyond half a million points), by
/// k-means within k-means.
template <class Scalar>
class Cells {
 public:
  Cells(const Dense<Scalar>& points, Span<const int> rows, Run& run)
      : dimensions_(points.cols),
        members_(sequence(rows.size())),
        addresses_(rows.size()),
        cell_of_(rows.size()) {
    for (Index i = 0; i < rows.size(); ++i) addresses_[i] = points.row(rows[i]);
    choose_scale(run);
    cut(std::max<Index>(256, rows.size() / 2048), run);
    for (Index at = 0; at < rows.size(); ++at) addresses_[at] = points.row(rows[members_[at]]);
    measure(run);
  }

  [[nodiscard]] int count() const { return static_cast<int>(radii_.size()); }
  [[nodiscard]] Index dimensions() const { return dimensions_; }
  [[nodiscard]] Index point_count() const { return members_.size(); }
  /// Points are also numbered by place: those of a cell have the places from `start(cell)` on.
  [[nodiscard]] Index start(Index cell) const { return starts_[cell]; }
  [[nodiscard]] Index size(Index cell) const { return starts_[cell + 1] - starts_[cell]; }
  [[nodiscard]] int point_at(Index place) const { return members_[place]; }
  [[nodiscard]] int cell_at(Index place) const { return cell_of_[place]; }
  [[nodiscard]] const Scalar* address_at(Index place) const { return addresses_[place]; }
  [[nodiscard]] Span<const Scalar* const> addresses(Index cell) const {
    return {addresses_.data() + start(cell), size(cell)};
  }
  [[nodiscard]] const Scalar* center(Index cell) const { return &centers_(cell, 0); }
  [[nodiscard]] double radius(Index cell) const { return radii_[cell]; }

  [[nodiscard]] Tile<Scalar> tile(Span<const Scalar* const> columns, const Scalar* origin) const {
    return {columns, origin, dimensions_, scale_};
  }
  /// A squared distance as a tile's bound, rounded up, and back.
  [[nodiscard]] float to_bound(double squared) const {
    return static_cast<float>(std::min(squared * scale_ * scale_ * (1 + 1e-6), 3e38));
  }
  [[nodiscard]] double from_bound(float bound) const { return double{bound} / scale_ / scale_; }

  /// Lower bounds on the distances from each of `points` to each cell's centre.
  [[nodiscard]] RowMatrix<float> center_bounds(Span<const Scalar* const> points) const {
    Array<const Scalar*> all(count());
    for (Index cell = 0; cell < count(); ++cell) all[cell] = center(cell);
    RowMatrix<float> bounds(points.size(), count());
    Tile<Scalar> block = tile(points, points[0]);
    const Array<float> any(std::max(block.width(), all.size()),
                           std::numeric_limits<float>::infinity());
    block.compare(all, any.data(), any.data(),
                  [&](Index cell, Index p, float low) { bounds(p, cell) = low; }, [] { return 0; });
    return bounds;
  }

 private:
  static constexpr Index most_branches = 16;

  // Brings the coordinates to about 2^40, so that their squares fit a float with room below.
  void choose_scale(Run& run) {
    const Index grain = grain_for(dimensions_ / 4);
    Array<double> largest(divide_up(point_count(), grain), 0.0);
    run.parallel_for(point_count(), grain, [&](Index begin, Index end) {
      double most = 0;
      for (Index i = begin; i < end; ++i) {
        most = std::max(most, magnitude(addresses_[i], dimensions_));
      }
      largest[begin / grain] = most;
    });
    const double most = *std::max_element(largest.begin(), largest.end());
    const int exponent = std::min(most > 0 ? 30 - std::ilogb(most) : 0,
                                  std::numeric_limits<Scalar>::max_exponent - 2);
    scale_ = std::ldexp(Scalar{1}, exponent);
  }

  void cut(Index largest, Run& run) {
    using Range = std::pair<Index, Index>;
    Array<Range> open(1, {0, point_count()});
    while (!open.empty()) {
      Array<Array<Index>> ends(open.size());
      run.parallel_for(open.size(), 1, [&](Index at, Index) {
        const auto [first, last] = open[at];
        if (last - first > largest) {
          ends[at] = split(Span<int>(members_).slice(first, last), largest, run);
        }
      });
      Array<Range> next;
      for (Index at = 0; at < open.size(); ++at) {
        if (ends[at].empty()) starts_.push_back(open[at].first);
        Index first = open[at].first;
        for (const Index end : ends[at]) {
          next.push_back({std::exchange(first, open[at].first + end), open[at].first + end});
        }
      }
      open = std::move(next);
    }
    starts_.push_back(point_count());
    std::sort(starts_.begin(), starts_.end());
  }

  // Reorders `group` into parts, and returns where each ends.
  Array<Index> split(Span<int> group, Index largest, Run& run) const {
    const Index branches =
        std::clamp<Index>(divide_up(3 * group.size(), 2 * largest), 2, most_branches);
    const auto gather = [&](Span<const int> chosen) {
      RowMatrix<float> rows(chosen.size(), dimensions_);
      Array<const Scalar*> points(chosen.size());
      for (Index r = 0; r < chosen.size(); ++r) points[r] = addresses_[chosen[r]];
      shift_rows<Scalar>(points, addresses_[group[0]], scale_, dimensions_, rows.data(),
                         Array<float>(chosen.size()).data());
      return rows;
    };
    Random random(run.options().seed, group[0]);
    Array<int> sample = random.sample(group.size(), std::min(24 * branches, group.size() / 3));
    for (int& pick : sample) pick = group[pick];
    const RowMatrix<float> training = gather(sample);
    RowMatrix<float> centers = rows_at(training, random.sample(sample.size(), branches));
    lloyd(training, {}, centers, 3, 0, run);

    const Centers table(centers);
    Array<int> part_of(group.size());
    run.parallel_for(group.size(), 64, [&](Index begin, Index end) {
      table.match(strided(gather(group.slice(begin, end))),
                  [&](Index r, const Centers::Match& match) { part_of[begin + r] = match.center; });
    });
    // Points that k-means cannot tell apart are halved as they come, so that the depth stays small.
    for (Index c = 0; c < branches; ++c) {
      if (16 * std::count(part_of.begin(), part_of.end(), c) <= 15 * group.size()) continue;
      for (Index i = group.size() / 2; i < group.size(); ++i) {
        part_of[i] = part_of[i] == c ? static_cast<int>(branches) : part_of[i];
      }
    }
    const Groups parts(part_of, branches + 1);
    const Array<int> before(group);
    Array<Index> ends;
    Index at = 0;
    for (Index part = 0; part <= branches; ++part) {
      for (const int i : parts[part]) group[at++] = before[i];
      if (!parts[part].empty()) ends.push_back(at);
    }
    return ends;
  }

  void measure(Run& run) {
    radii_.resize(starts_.size() - 1);
    centers_ = RowMatrix<Scalar>::Zero(count(), dimensions_);
    run.parallel_for(count(), 1, [&](Index cell, Index) {
      const Scalar share = 1 / static_cast<Scalar>(size(cell));
      Scalar* mean = &centers_(cell, 0);
      for (const Scalar* point : addresses(cell)) {
        for_each_index(dimensions_, [=](Index j) { mean[j] += share * point[j]; });
      }
      double farthest = 0;
      for (const Scalar* point : addresses(cell)) {
        farthest = std::max(farthest, squared_distance(point, mean, dimensions_));
      }
      radii_[cell] = std::sqrt(farthest) * (1 + 1e-6);
      std::fill_n(&cell_of_[start(cell)], size(cell), static_cast<int>(cell));
    });
  }

  Index dimensions_;
  Scalar scale_ = 1;
  Array<int> members_;
  Array<const Scalar*> addresses_;
  Array<int> cell_of_;
  Array<Index> starts_;
  RowMatrix<Scalar> centers_;
  Array<double> radii_;
};

}  // namespace spectral::detail
