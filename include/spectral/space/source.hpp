#pragma once

// From a matrix of points to a space that can be searched.

#include <functional>
#include <memory>

#include "spectral/space/cells/cell_space.hpp"
#include "spectral/space/distinct.hpp"
#include "spectral/space/given/metric_space.hpp"
#include "spectral/space/spreads.hpp"
#include "spectral/space/tree/kd_space.hpp"

namespace spectral::detail {

/// Checked data, with its distinct points ready to search.
struct Source {
  std::shared_ptr<const Space> space;
  Array<int> point_of_row;
  double unit = 1;  ///< A distance in `space` times this is in the caller's unit.
  /// The empty rows of a sparse matrix under the cosine, ascending. They are no points, and must
  /// count for nothing; `point_of_row` lends them point 0 only for its label.
  Array<int> empty_rows{};
  Frame frame{};
};

/// Gives a space on these rows of the points, in any order.
template <class Scalar>
using SpaceMaker = std::function<std::shared_ptr<const Space>(Dense<Scalar>, Array<int>, Run&)>;

/// `frame` names the scaling and the measure; the rest of it is filled in.
template <class Scalar>
Source open_points(const Dense<Scalar>& given, Frame frame, const SpaceMaker<Scalar>& make_space,
                   bool own, Run& run) {
  const Dense<Scalar> rows = contiguous(given, own && !frame.moves_points(), run);
  // The caller's metric may be there to handle missing values.
  const std::optional<double> largest = checked_magnitude(rows, frame.measure == Measure::own, run);
  frame.columns = rows.cols;
  if (largest && frame.scaling == Scaling::power_of_two) frame.unit = unit_for(*largest);
  if (frame.scaling == Scaling::standardized) measure_columns(rows, frame, run);
  const Dense<Scalar> points = framed(rows, frame, run);
  Distinct distinct = distinct_points(points, largest.has_value(), run);
  std::shared_ptr<const Space> space = make_space(points, distinct.rows, run);
  distinct.follow(space->rows());
  return {.space = std::move(space),
          .point_of_row = std::move(distinct.point_of_row),
          .unit = frame.unit,
          .frame = std::move(frame)};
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
std::shared_ptr<const Space> euclidean_space(Dense<Scalar> points, Array<int> rows, Order order,
                                             Run& run) {
  constexpr int most_for_tree = 5;  // beyond, matrix products are faster
  if (points.cols <= most_for_tree) {
    return kd_space<Scalar, EuclideanNorm, most_for_tree>(std::move(points), std::move(rows), run);
  }
  return std::make_shared<CellSpace<Scalar>>(std::move(points), std::move(rows), run, order);
}

struct ManhattanDistance {
  template <class Scalar>
  double operator()(const Scalar* a, const Scalar* b, Index size) const {
    using Row = Eigen::Map<const Vector<Scalar>>;
    return (Row(a, size) - Row(b, size)).cwiseAbs().sum();
  }
};

template <class Scalar>
std::shared_ptr<const Space> manhattan_space(Dense<Scalar> points, Array<int> rows, Run& run) {
  if (points.cols <= most_ordered_columns) {
    return kd_space<Scalar, ManhattanNorm, most_ordered_columns>(std::move(points), std::move(rows),
                                                                 run);
  }
  return std::make_shared<MetricSpace<Scalar, ManhattanDistance>>(
      std::move(points), std::move(rows), ManhattanDistance{});
}

}  // namespace spectral::detail
