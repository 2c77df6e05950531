#pragma once

// Data as callers hold it, with the metric that belongs to it.

#include <concepts>
#include <functional>
#include <memory>

#include "spectral/space/given/list_space.hpp"
#include "spectral/space/given/matrix_space.hpp"
#include "spectral/space/source.hpp"

namespace spectral {
namespace detail {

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
  return {points.rows, [=](bool own, Run& run) {
    return open_points(points, scaling, make_space, own, run);
  }, scaling};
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
