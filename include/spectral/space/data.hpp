#pragma once

// Data as callers hold it, with the metric that belongs to it.

#include <concepts>
#include <functional>
#include <memory>

#include "spectral/space/containers.hpp"
#include "spectral/space/given/index_space.hpp"
#include "spectral/space/given/list_space.hpp"
#include "spectral/space/given/matrix_space.hpp"
#include "spectral/space/given/similarity_space.hpp"
#include "spectral/space/sparse/source.hpp"

namespace spectral {

/// A dense Eigen matrix, array, map or expression.
template <class T>
concept DenseMatrix = requires(const std::remove_cvref_t<T>& matrix) {
  []<class D>(const Eigen::DenseBase<D>&) {}(matrix);
};

/// An Eigen sparse matrix, map or expression, in either order and with any index type.
template <class T>
concept SparsePoints = requires(const std::remove_cvref_t<T>& matrix) {
  []<class D>(const Eigen::SparseMatrixBase<D>&) {}(matrix);
};

/// A dense matrix, or a plain container of rows, which is copied.
template <class T>
concept DensePoints = DenseMatrix<T> || RangeOfRows<T>;

namespace detail {

template <class Matrix>
using ScalarOf = typename std::remove_cvref_t<Matrix>::Scalar;

template <DensePoints Points>
auto view_of(Points&& points) {
  if constexpr (DenseMatrix<Points>) {
    return dense_view(std::forward<Points>(points));
  } else {
    return owning(matrix_of(points));
  }
}

/// The caller's rows, unchecked, if there are any.
template <class Scalar>
using GivenRows = std::variant<std::monostate, Dense<Scalar>, SparseEntries>;

}  // namespace detail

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
  detail::Measure measure = detail::Measure::euclidean;
  detail::GivenRows<Scalar> given{};
  detail::RowMetric<Scalar> own_metric{};

  /// The caller's rows, if they are dense and under `euclidean` or `cosine`; otherwise null.
  [[nodiscard]] const detail::Dense<Scalar>* coordinates() const {
    const bool plain =
        measure == detail::Measure::euclidean && scaling != detail::Scaling::standardized;
    return plain ? std::get_if<detail::Dense<Scalar>>(&given) : nullptr;
  }
};

namespace detail {

template <class Scalar>
Data<Scalar> point_data(const Dense<Scalar>& points, const Frame& frame,
                        const std::type_identity_t<SpaceMaker<Scalar>>& make_space) {
  const auto open = [=](bool own, Run& run) {
    return open_points(points, frame, make_space, own, run);
  };
  return {points.rows, open, frame.scaling, frame.measure, points};
}

template <class Scalar>
Data<Scalar> euclidean_data(const Dense<Scalar>& points, Scaling scaling) {
  const auto make_space = [](Dense<Scalar> framed, Array<int> rows, Run& run) {
    return euclidean_space(std::move(framed), std::move(rows), Order::any, run);
  };
  return point_data<Scalar>(points, {.scaling = scaling}, make_space);
}

template <class Scalar>
Data<Scalar> manhattan_data(const Dense<Scalar>& points) {
  return point_data(points, {.scaling = Scaling::power_of_two, .measure = Measure::manhattan},
                    manhattan_space<Scalar>);
}

/// The caller's metric on Eigen rows, as one on addresses.
template <class Scalar, class Metric>
auto on_addresses(Metric metric) {
  return [metric = std::move(metric)](const Scalar* a, const Scalar* b, Index size) {
    using Row = Eigen::Map<const Eigen::Matrix<Scalar, 1, Eigen::Dynamic>>;
    return static_cast<double>(metric(Row(a, size), Row(b, size)));
  };
}

template <class Scalar, class Metric>
Data<Scalar> metric_data(const Dense<Scalar>& points, Metric metric) {
  const auto measure = on_addresses<Scalar>(std::move(metric));
  Data<Scalar> data = point_data(points, {.measure = Measure::own},
                                 [measure](Dense<Scalar> checked, Array<int> rows, Run&) {
    return std::make_shared<MetricSpace<Scalar, std::remove_const_t<decltype(measure)>>>(
        std::move(checked), std::move(rows), measure);
  });
  data.own_metric = measure;
  return data;
}

/// A matrix with an entry for each pair of points.
template <class Scalar>
Data<Scalar> pair_data(const Dense<Scalar>& matrix,
                       std::type_identity_t<Source (*)(const Dense<Scalar>&, Run&)> open) {
  return {matrix.rows, [=](bool, Run& run) { return open(matrix, run); }};
}

template <class Scalar>
Data<Scalar> sparse_data(const SparseEntries& points, Scaling scaling) {
  const auto open = [=](bool, Run& run) { return open_sparse<Scalar>(points, scaling, run); };
  return {points.rows, open, scaling, Measure::euclidean, points};
}

}  // namespace detail

/// A point per row, under |x - y|. This is what a bare matrix means.
template <DensePoints Points>
auto euclidean(Points&& points) {
  return detail::euclidean_data(detail::view_of(std::forward<Points>(points)),
                                detail::Scaling::power_of_two);
}

template <SparsePoints Points>
Data<detail::ScalarOf<Points>> euclidean(Points&& points) {
  return detail::sparse_data<detail::ScalarOf<Points>>(
      detail::sparse_view(std::forward<Points>(points)), detail::Scaling::power_of_two);
}

/// Directions: the distance is that of the unit vectors, sqrt(2 - 2 cos). No row may be zero.
template <DensePoints Points>
auto cosine(Points&& points) {
  return detail::euclidean_data(detail::view_of(std::forward<Points>(points)),
                                detail::Scaling::unit_sphere);
}

/// The same for sparse rows, of which an empty one is a stray with confidence 0.
template <SparsePoints Points>
Data<detail::ScalarOf<Points>> cosine(Points&& points) {
  return detail::sparse_data<detail::ScalarOf<Points>>(
      detail::sparse_view(std::forward<Points>(points)), detail::Scaling::unit_sphere);
}

/// Euclidean, once each column is divided by its standard deviation. A constant column is left
/// out. A model scales new points as it did its own.
template <DensePoints Points>
auto standardized(Points&& points) {
  return detail::euclidean_data(detail::view_of(std::forward<Points>(points)),
                                detail::Scaling::standardized);
}

/// The sum of absolute differences. Above 8 dimensions the search takes O(n^2) time.
template <DensePoints Points>
auto manhattan(Points&& points) {
  return detail::manhattan_data(detail::view_of(std::forward<Points>(points)));
}

/// The caller's distance `metric(a, b)` on two rows, each an `Eigen::Map` of a row vector. It must
/// be symmetric and safe to call from several threads, and is called O(n^2) times. The rows may
/// hold NaN, but each distance must be finite and not negative.
template <DensePoints Points, class Metric>
auto with_metric(Points&& points, Metric metric) {
  return detail::metric_data(detail::view_of(std::forward<Points>(points)), std::move(metric));
}

/// Dense `data` under its own metric, but searched by the caller's index. `build` gets the distinct
/// points as they are compared: at unit length under `cosine`, and scaled under `standardized`.
/// The report gives the recall, and a model asks the index about new points too.
template <class Scalar>
Data<Scalar> with_index(const Data<Scalar>& data,
                        std::type_identity_t<IndexBuilder<Scalar>> build) {
  const auto* points = std::get_if<detail::Dense<Scalar>>(&data.given);
  if (!points || !data.scaling || !build) {
    detail::fail("with_index needs dense points, and a builder that is not empty");
  }
  Data<Scalar> indexed = detail::point_data(
      *points, {.scaling = *data.scaling, .measure = data.measure, .own_index = true},
      [measure = data.measure, metric = data.own_metric, build = std::move(build)](
          detail::Dense<Scalar> checked, detail::Array<int> rows, Run& run) {
    return detail::index_space(std::move(checked), std::move(rows), measure, metric, build, run);
  });
  indexed.own_metric = data.own_metric;
  return indexed;
}

/// A symmetric n x n matrix of scores of any sign, in which larger is closer: cosines,
/// correlations, PLDA scores. The distance is sqrt(C(i, i) + C(j, j) - 2 C(i, j)). A diagonal that
/// is missing or does not suit the other entries is replaced. Takes O(n^2) time.
template <DensePoints Matrix>
auto similarities(Matrix&& matrix) {
  const auto view = detail::view_of(std::forward<Matrix>(matrix));
  return detail::pair_data(view, detail::open_similarities);
}

/// A symmetric n x n matrix of distances.
template <DensePoints Matrix>
auto distances(Matrix&& matrix) {
  return detail::pair_data(detail::view_of(std::forward<Matrix>(matrix)), detail::open_distances);
}

/// Neighbours from the caller's own index: row i of `indices` lists points near point i, in any
/// order and perhaps i itself, and `lengths` holds their distances, not squared. Two points that
/// list each other at different distances get the mean.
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

template <class Points>
  requires DensePoints<const Points&> || SparsePoints<Points>
auto as_data(const Points& points) {
  return euclidean(points);
}

template <class Scalar>
Data<Scalar> as_data(const Data<Scalar>& data) {
  return data;
}

}  // namespace detail

/// What `fit` takes: a dense or sparse matrix with a point per row, a range of rows, or `Data`.
template <class T>
concept Input = DensePoints<const T&> || SparsePoints<T> ||
                requires(const T& input) { []<class Scalar>(const Data<Scalar>&) {}(input); };

}  // namespace spectral
