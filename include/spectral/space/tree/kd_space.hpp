#pragma once

#include "spectral/space/point_space.hpp"
#include "spectral/space/tree/kd_index.hpp"

namespace spectral::detail {

/// Exact search in low dimension. Fastest when near points have near numbers.
template <class Scalar, int Dims, class Norm>
class KdSpace final : public PointSpace<Scalar> {
 public:
  KdSpace(Dense<Scalar> points, Array<int> rows, Run& run)
      : PointSpace<Scalar>(std::move(points), std::move(rows)),
        index_(gathered(run), this->rows().data(), run) {}

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& run) const override {
    return std::make_shared<KdSpace>(this->points(), std::move(rows), run);
  }

  void distances(int i, Span<const int> others, double* out) const override {
    index_.distances(i, others, out);
  }

  NeighborTable nearest(int count, Run& run) const override { return index_.nearest(count, run); }

  NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                       double limit, bool /*exact*/, Run& run) const override {
    const auto query = [&](Index q) { return widened(queries.row(chosen[q])); };
    return index_.search(chosen.size(), query, count, limit, run);
  }

  NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const override {
    return this->search_subset(targets, queries, count, limit, run);
  }

  void within(double radius, Span<const int> queries, Space::Found found, Run& run) const override {
    index_.within(radius, queries, found, run);
  }

 private:
  using Point = KdPoint<Dims>;

  Point widened(const Scalar* row) const {
    Point point{};
    for (Index j = 0; j < Dims; ++j) point.data()[j] = j < this->points().cols ? row[j] : 0;
    return point;
  }

  Array<Point> gathered(Run& run) const {
    Array<Point> all(this->size());
    run.parallel_for(all.size(), grain_for(Dims), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) all[i] = widened(this->point(i));
    });
    return all;
  }

  KdIndex<Dims, Norm> index_;
};

}  // namespace spectral::detail
