#pragma once

#include "spectral/space/point_space.hpp"
#include "spectral/space/tree/kd_index.hpp"

namespace spectral::detail {

/// Exact search in low dimension. Fastest when near points have near numbers.
template <class Scalar, class Norm>
class TreeSpace : public PointSpace<Scalar> {
 public:
  using Loops = typename KdIndex<Norm>::Loops;

  /// The points have at most the dimension of `loops`.
  [[gnu::noinline]] TreeSpace(Dense<Scalar> points, Array<int> rows, const Loops& loops, Run& run)
      : PointSpace<Scalar>(std::move(points), std::move(rows)),
        index_(this->rows(), reader(this->points(), this->rows()), loops, run) {}

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& run) const override {
    return std::make_shared<TreeSpace>(this->points(), std::move(rows), index_.loops(), run);
  }

  void distances(int i, Span<const int> others, double* out) const override {
    index_.distances(i, others, out);
  }

  NeighborTable nearest(int count, Run& run) const override { return index_.nearest(count, run); }

  NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                       double limit, bool /*exact*/, Run& run) const override {
    return index_.search(chosen.size(), reader(queries, chosen), count, limit, run);
  }

  NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const override {
    return this->search_subset(targets, queries, count, limit, run);
  }

  void within(double radius, Span<const int> queries, Space::Found found, Run& run) const override {
    index_.within(radius, queries, found, run);
  }

 private:
  static auto reader(const Dense<Scalar>& points, Span<const int> rows) {
    return [&points, rows](Index i, double* out) {
      for (Index j = 0; j < points.cols; ++j) out[j] = points.row(rows[i])[j];
    };
  }

  KdIndex<Norm> index_;
};

/// For points of at most `Dims` coordinates.
template <class Scalar, int Dims, class Norm>
struct KdSpace final : TreeSpace<Scalar, Norm> {
  static_assert(Dims <= std::tuple_size_v<KdPoint>);

  KdSpace(Dense<Scalar> points, Array<int> rows, Run& run)
      : TreeSpace<Scalar, Norm>(std::move(points), std::move(rows),
                                KdIndex<Norm>::Loops::template of<Dims>(), run) {}
};

}  // namespace spectral::detail
