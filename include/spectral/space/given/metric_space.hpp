#pragma once

#include <functional>

#include "spectral/space/point_space.hpp"

namespace spectral::detail {

/// A distance of two contiguous rows of a given length.
template <class Scalar>
using RowMetric = std::function<double(const Scalar*, const Scalar*, Index)>;

/// Brute force under any metric: `metric(a, b, columns)` on two contiguous rows.
template <class Scalar, class Metric>
class MetricSpace : public PointSpace<Scalar> {
 public:
  MetricSpace(Dense<Scalar> points, Array<int> rows, Metric metric)
      : PointSpace<Scalar>(std::move(points), std::move(rows)), metric_(std::move(metric)) {}

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& /*run*/) const override {
    return std::make_shared<MetricSpace>(this->points(), std::move(rows), metric_);
  }

  [[nodiscard]] Index columns() const override { return 0; }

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

 protected:
  [[nodiscard]] const Metric& metric() const { return metric_; }

  double measure(const Scalar* from, int j, int from_row) const {
    const double distance = metric_(from, this->point(j), this->points().cols);
    if (!is_distance(distance)) {
      fail("the metric gave ", distance, " for rows ", from_row, " and ", this->rows()[j],
           "; a distance must be finite and not negative");
    }
    return distance;
  }

 private:
  Metric metric_;
};

}  // namespace spectral::detail
