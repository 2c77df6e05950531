#pragma once

#include <memory>

#include "spectral/space/points.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// A space of chosen rows of a matrix.
template <class Scalar>
class CoordinateSpace : public Space {
 public:
  CoordinateSpace(Dense<Scalar> points, Array<int> rows)
      : Space(std::move(rows)), points_(std::move(points)) {}

  [[nodiscard]] const Dense<Scalar>& points() const { return points_; }
  [[nodiscard]] const Scalar* point(Index i) const { return points_.row(rows()[i]); }

  [[nodiscard]] Index columns() const override { return points_.cols; }
  void read(int i, double* out) const override {
    for_each_index(points_.cols, [out, row = point(i)](Index j) { out[j] = row[j]; });
  }

  void add(int i, double weight, double* sum) const override {
    with_widest_vectors([=, row = point(i), size = points_.cols](auto) {
      for_each_index(size, [=](Index j) SPECTRAL_INLINE_LAMBDA { sum[j] += weight * row[j]; });
    });
  }

  [[nodiscard]] double squared_length(int i) const override {
    return detail::squared_length(point(i), points_.cols);
  }

 private:
  Dense<Scalar> points_;
};

/// One that can also search for points that are not its own.
template <class Scalar>
class PointSpace : public CoordinateSpace<Scalar> {
 public:
  using CoordinateSpace<Scalar>::CoordinateSpace;

  [[nodiscard]] bool has_units() const override { return true; }
  [[nodiscard]] Coordinates coordinates() const override { return this->points(); }

  NeighborTable nearest_to(const Coordinates& queries, Span<const int> chosen, int count,
                           double limit, bool exact, Run& run) const override {
    return search(std::get<Dense<Scalar>>(queries), chosen, count, limit, exact, run);
  }

  /// `nearest_to` for this scalar.
  virtual NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                               double limit, bool exact, Run& run) const = 0;
};

}  // namespace spectral::detail
