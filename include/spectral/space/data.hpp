#pragma once

// Data as callers hold it, with the metric that belongs to it.

#include <concepts>
#include <functional>
#include <memory>

#include "spectral/space/cell_space.hpp"
#include "spectral/space/distinct.hpp"
#include "spectral/space/given_spaces.hpp"
#include "spectral/space/kd_space.hpp"

namespace spectral {
namespace detail {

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
    if (largest > 1e300 || largest < 1e-300)
      fail("the largest coordinate is ", largest, "; it must be from 1e-300 to 1e300");
    unit = std::ldexp(1.0, std::ilogb(largest) - (largest > 1 ? 300 : 0));  // squares stay in range
  }
  const Dense<Scalar> points = scaled(checked, scaling, unit, run);
  Distinct distinct = distinct_points(points, run);
  return {make_space(points, std::move(distinct.rows), run), std::move(distinct.point_of_row),
          unit};
}

template <class Scalar, class Norm>
std::shared_ptr<const Space> kd_space(Dense<Scalar> points, Array<int> rows, Run& run) {
  if (points.cols <= 2)
    return std::make_shared<KdSpace<Scalar, 2, Norm>>(std::move(points), std::move(rows), run);
  if (points.cols == 3)
    return std::make_shared<KdSpace<Scalar, 3, Norm>>(std::move(points), std::move(rows), run);
  return std::make_shared<KdSpace<Scalar, low_dimension, Norm>>(std::move(points), std::move(rows),
                                                                run);
}

template <class Scalar>
std::shared_ptr<const Space> euclidean_space(Dense<Scalar> points, Array<int> rows, Run& run) {
  if (points.cols <= low_dimension)
    return kd_space<Scalar, EuclideanNorm>(std::move(points), std::move(rows), run);
  return std::make_shared<CellSpace<Scalar>>(std::move(points), std::move(rows), run);
}

template <class Scalar>
std::shared_ptr<const Space> manhattan_space(Dense<Scalar> points, Array<int> rows, Run& run) {
  if (points.cols <= low_dimension)
    return kd_space<Scalar, ManhattanNorm>(std::move(points), std::move(rows), run);
  const auto metric = [](const Scalar* a, const Scalar* b, Index size) {
    return sum_of_terms<ManhattanNorm>(a, b, size);
  };
  return std::make_shared<MetricSpace<Scalar, decltype(metric)>>(std::move(points), std::move(rows),
                                                                 metric);
}

template <class Matrix>
using ScalarOf = typename std::remove_cvref_t<Matrix>::Scalar;

}  // namespace detail

/// A dense Eigen matrix, array, map or expression.
template <class T>
concept DenseMatrix = requires(const std::remove_cvref_t<T>& matrix) {
  []<class D>(const Eigen::DenseBase<D>&) {}(matrix);
};

/// Input with its metric, made by the functions below. It borrows a named matrix, which must
/// outlive it, and owns a temporary one. Nothing is checked or copied before a fit.
template <class Scalar>
struct Data {
  static_assert(std::same_as<Scalar, float> || std::same_as<Scalar, double>,
                "spectral: the data must be float or double; convert it with .cast<double>()");

  Index rows = 0;
  /// Checks and indexes the data. With `own`, the result does not borrow from the caller.
  std::function<detail::Source(bool own, Run&)> open{};
  /// Empty when there are no coordinates.
  std::optional<detail::Scaling> scaling{};
};

namespace detail {

template <class Scalar>
Data<Scalar> point_data(const Dense<Scalar>& points, Scaling scaling,
                        const std::type_identity_t<SpaceMaker<Scalar>>& make_space) {
  return {points.rows,
          [=](bool own, Run& run) { return open_points(points, scaling, make_space, own, run); },
          scaling};
}

}  // namespace detail

/// A point per row, under |x - y|. This is what a bare matrix means.
template <DenseMatrix Matrix>
Data<detail::ScalarOf<Matrix>> euclidean(Matrix&& points) {
  return detail::point_data(detail::dense_view(std::forward<Matrix>(points)),
                            detail::Scaling::power_of_two,
                            detail::euclidean_space<detail::ScalarOf<Matrix>>);
}

/// Directions: the distance is that of the unit vectors, sqrt(2 - 2 cos). No row may be zero.
template <DenseMatrix Matrix>
Data<detail::ScalarOf<Matrix>> cosine(Matrix&& points) {
  return detail::point_data(detail::dense_view(std::forward<Matrix>(points)),
                            detail::Scaling::unit_sphere,
                            detail::euclidean_space<detail::ScalarOf<Matrix>>);
}

/// The sum of absolute differences. Above 8 dimensions the search takes O(n^2) time.
template <DenseMatrix Matrix>
Data<detail::ScalarOf<Matrix>> manhattan(Matrix&& points) {
  return detail::point_data(detail::dense_view(std::forward<Matrix>(points)),
                            detail::Scaling::power_of_two,
                            detail::manhattan_space<detail::ScalarOf<Matrix>>);
}

/// The caller's distance `metric(a, b)` on two rows, each an `Eigen::Map` of a row vector. It must
/// be symmetric and safe to call from several threads, and is called O(n^2) times.
template <DenseMatrix Matrix, class Metric>
Data<detail::ScalarOf<Matrix>> with_metric(Matrix&& points, Metric metric) {
  using Scalar = detail::ScalarOf<Matrix>;
  using Row = Eigen::Map<const Eigen::Matrix<Scalar, 1, Eigen::Dynamic>>;
  const auto on_rows = [metric](const Scalar* a, const Scalar* b, Index size) {
    return static_cast<double>(metric(Row(a, size), Row(b, size)));
  };
  return detail::point_data(
      detail::dense_view(std::forward<Matrix>(points)), detail::Scaling::none,
      [on_rows](detail::Dense<Scalar> checked, detail::Array<int> rows, Run&) {
        return std::make_shared<detail::MetricSpace<Scalar, decltype(on_rows)>>(
            std::move(checked), std::move(rows), on_rows);
      });
}

/// A symmetric n x n matrix of distances.
template <DenseMatrix Matrix>
Data<detail::ScalarOf<Matrix>> distances(Matrix&& matrix) {
  const auto view = detail::dense_view(std::forward<Matrix>(matrix));
  return {view.rows, [view](bool, Run& run) {
            detail::Distinct distinct = detail::distinct_by_distance(view, run);
            return detail::Source{std::make_shared<detail::MatrixSpace<detail::ScalarOf<Matrix>>>(
                                      view, std::move(distinct.rows)),
                                  std::move(distinct.point_of_row)};
          }};
}

/// Neighbours from the caller's own index: row i of `indices` lists points near point i, in any
/// order and perhaps i itself, and `lengths` holds their distances, not squared.
template <DenseMatrix Indices, DenseMatrix Lengths>
Data<detail::ScalarOf<Lengths>> neighbor_lists(const Indices& indices, Lengths&& lengths) {
  return {indices.rows(),
          [numbers = detail::owning<Index>(indices.matrix().template cast<Index>()),
           view = detail::dense_view(std::forward<Lengths>(lengths))](bool, Run& run) {
            return detail::Source{std::make_shared<detail::ListSpace>(numbers, view, run),
                                  detail::sequence(numbers.rows)};
          }};
}

namespace detail {

template <DenseMatrix Matrix>
auto as_data(const Matrix& points) {
  return euclidean(points);
}

template <class Scalar>
Data<Scalar> as_data(const Data<Scalar>& data) {
  return data;
}

}  // namespace detail

/// What `fit` takes: a dense matrix with a point per row, or `Data`.
template <class T>
concept Input = requires(const T& input) { detail::as_data(input); };

}  // namespace spectral
