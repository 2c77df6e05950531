#pragma once

// From a matrix of points to a space that can be searched.

#include <functional>
#include <memory>

#include "spectral/space/cells/cell_space.hpp"
#include "spectral/space/distinct.hpp"
#include "spectral/space/given/metric_space.hpp"
#include "spectral/space/tree/kd_space.hpp"

namespace spectral::detail {

/// Checked data, with its distinct points ready to search.
struct Source {
  std::shared_ptr<const Space> space;
  Array<int> point_of_row;
  double unit = 1;  ///< A distance in `space` times this is in the caller's unit.
};

enum class Scaling : std::uint8_t { none, power_of_two, unit_sphere };

/// The coordinates that are searched, given checked ones that are to be divided by `unit`.
template <class Scalar>
Dense<Scalar> scaled(const Dense<Scalar>& points, Scaling scaling, double unit, Run& run) {
  if (scaling == Scaling::unit_sphere) return directions_of(points, run);
  if (unit == 1) return points;
  return copy_of(points, run, [&](Index, Scalar* row) {
    for (Index j = 0; j < points.cols; ++j) row[j] = static_cast<Scalar>(row[j] / unit);
  });
}

template <class Scalar>
using SpaceMaker = std::function<std::shared_ptr<const Space>(Dense<Scalar>, Array<int>, Run&)>;

template <class Scalar>
Source open_points(const Dense<Scalar>& given, Scaling scaling,
                   const SpaceMaker<Scalar>& make_space, bool own, Run& run) {
  const auto [checked, largest] =
      checked_points(given, own && scaling != Scaling::unit_sphere, run);
  double unit = 1;
  if (scaling == Scaling::power_of_two && largest > 0 && (largest > 1e100 || largest < 1e-100)) {
    if (largest > 1e300 || largest < 1e-300) {
      fail("the largest coordinate is ", largest, "; it must be from 1e-300 to 1e300");
    }
    unit = std::ldexp(1.0, std::ilogb(largest) - (largest > 1 ? 300 : 0));  // squares stay in range
  }
  const Dense<Scalar> points = scaled(checked, scaling, unit, run);
  Distinct distinct = distinct_points(points, run);
  return {make_space(points, std::move(distinct.rows), run), std::move(distinct.point_of_row),
          unit};
}

/// For points of at most `MostDims` coordinates.
template <class Scalar, class Norm, int MostDims>
std::shared_ptr<const Space> kd_space(Dense<Scalar> points, Array<int> rows, Run& run) {
  if (points.cols <= 2) {
    return std::make_shared<KdSpace<Scalar, 2, Norm>>(std::move(points), std::move(rows), run);
  }
  if (points.cols == 3) {
    return std::make_shared<KdSpace<Scalar, 3, Norm>>(std::move(points), std::move(rows), run);
  }
  return std::make_shared<KdSpace<Scalar, MostDims, Norm>>(std::move(points), std::move(rows), run);
}

template <class Scalar>
std::shared_ptr<const Space> euclidean_space(Dense<Scalar> points, Array<int> rows, Run& run) {
  constexpr int most_for_tree = 5;  // beyond, matrix products are faster
  if (points.cols <= most_for_tree) {
    return kd_space<Scalar, EuclideanNorm, most_for_tree>(std::move(points), std::move(rows), run);
  }
  return std::make_shared<CellSpace<Scalar>>(std::move(points), std::move(rows), run);
}

template <class Scalar>
std::shared_ptr<const Space> manhattan_space(Dense<Scalar> points, Array<int> rows, Run& run) {
  if (points.cols <= most_ordered_columns) {
    return kd_space<Scalar, ManhattanNorm, most_ordered_columns>(std::move(points), std::move(rows),
                                                                 run);
  }
  const auto metric = [](const Scalar* a, const Scalar* b, Index size) -> double {
    using Row = Eigen::Map<const Vector<Scalar>>;
    return (Row(a, size) - Row(b, size)).cwiseAbs().sum();
  };
  return std::make_shared<MetricSpace<Scalar, decltype(metric)>>(std::move(points), std::move(rows),
                                                                 metric);
}

}  // namespace spectral::detail
