#pragma once

#include <memory>

#include "spectral/space/points.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// A space of chosen rows of a matrix. It can also search for points that are not its own.
template <class Scalar>
class PointSpace : public Space {
 public:
  PointSpace(Dense<Scalar> points, Array<int> rows)
      : Space(std::move(rows)), points_(std::move(points)) {}

  [[nodiscard]] const Dense<Scalar>& points() const { return points_; }
  [[nodiscard]] const Scalar* point(Index i) const { return points_.row(rows()[i]); }

  /// The `count` nearest points within `limit` for each of the rows `chosen` of `queries`.
  /// Unless `exact`, it may be as approximate as `nearest` was.
  virtual NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                               double limit, bool exact, Run& run) const = 0;

 protected:
  /// `nearest_among` for a space whose index pays for itself over many queries.
  NeighborTable search_subset(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const {
    if (queries.size() <= 32) return Space::nearest_among(targets, queries, count, limit, run);
    const std::shared_ptr<const Space> subset = subspace(rows_at(targets), run);
    NeighborTable table = dynamic_cast<const PointSpace&>(*subset).search(points_, rows_at(queries),
                                                                          count, limit, true, run);
    for (Index q = 0; q < queries.size(); ++q) {
      for (int& neighbor : table.neighbors(q)) neighbor = neighbor < 0 ? -1 : targets[neighbor];
    }
    return table;
  }

 private:
  [[nodiscard]] Array<int> rows_at(Span<const int> chosen) const {
    Array<int> found(chosen);
    for (int& item : found) item = rows()[item];
    return found;
  }

  Dense<Scalar> points_;
};

/// Brute force under any metric: `metric(a, b, columns)` on two contiguous rows.
template <class Scalar, class Metric>
class MetricSpace final : public PointSpace<Scalar> {
 public:
  MetricSpace(Dense<Scalar> points, Array<int> rows, Metric metric)
      : PointSpace<Scalar>(std::move(points), std::move(rows)), metric_(std::move(metric)) {}

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& /*run*/) const override {
    return std::make_shared<MetricSpace>(this->points(), std::move(rows), metric_);
  }

  void distances(int i, Span<const int> others, double* out) const override {
    // One order of the arguments keeps the graph symmetric whatever the metric's rounding.
    for (const int j : others) {
      *out++ = i == j ? 0
                      : measure(this->point(std::min(i, j)), std::max(i, j),
                                this->rows()[std::min(i, j)]);
    }
  }

  NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                       double limit, bool /*exact*/, Run& run) const override {
    return this->scan(sequence(this->size()), chosen.size(), count, limit,
                      [&](Index q, Span<const int> some, double* out) {
      for (const int j : some) *out++ = measure(queries.row(chosen[q]), j, chosen[q]);
    }, run);
  }

 private:
  double measure(const Scalar* from, int j, int from_row) const {
    const double distance = metric_(from, this->point(j), this->points().cols);
    if (!(distance >= 0 && distance < unlimited)) {
      fail("the metric gave ", distance, " for rows ", from_row, " and ", this->rows()[j],
           "; a distance must be finite and not negative");
    }
    return distance;
  }

  Metric metric_;
};

}  // namespace spectral::detail
