#pragma once

// New points, in the form that a model's training points have.

#include "spectral/space/data.hpp"

namespace spectral::detail {

/// Rows to label. If the caller named a metric, it must be the model's.
template <class Scalar>
struct NewPoints {
  GivenRows<Scalar> given;
  std::optional<std::pair<Scaling, Measure>> metric{};
};

template <class Scalar, class Other>
Dense<Scalar> converted(const Dense<Other>& points) {
  if constexpr (std::is_same_v<Scalar, Other>) {
    return points;
  } else {
    Block<Scalar> copy = allocate<Scalar>(points.rows, points.cols);
    for (Index i = 0; i < points.rows; ++i) {
      for (Index j = 0; j < points.cols; ++j) copy(i, j) = static_cast<Scalar>(points(i, j));
    }
    return owning(std::move(copy));
  }
}

template <class Scalar, class Points>
NewPoints<Scalar> new_points(const Points& points) {
  if constexpr (SparsePoints<Points>) {
    return {sparse_view(points)};
  } else {
    return {converted<Scalar>(view_of(points))};
  }
}

template <class Scalar, class Other>
NewPoints<Scalar> new_points(const Data<Other>& data) {
  if (!data.scaling) fail("new points need coordinates; distances and similarities have none");
  const std::pair metric(*data.scaling, data.measure);
  if (const auto* sparse = std::get_if<SparseEntries>(&data.given)) return {*sparse, metric};
  return {converted<Scalar>(std::get<Dense<Other>>(data.given)), metric};
}

/// New points as a space is searched for them.
struct Queries {
  Coordinates coordinates;
  Array<int> order;  ///< The rows that have a place, in the order that is fastest to search.
};

template <class Scalar>
Queries sparse_queries(const SparseEntries& given, const Frame& frame, Run& run) {
  const Sparse<Scalar> points = framed(checked_rows<Scalar>(given, run), frame, run);
  Queries queries{points, {}};
  for (int i = 0; i < given.rows; ++i) {
    if (frame.scaling != Scaling::unit_sphere || points->squares[i] > 0) queries.order.push_back(i);
  }
  return queries;
}

template <class Scalar>
Queries dense_queries(const Dense<Scalar>& given, const Frame& frame, Run& run) {
  const Dense<Scalar> rows = contiguous(given, false, run);
  const bool finite = checked_magnitude(rows, frame.measure == Measure::own, run).has_value();
  const Dense<Scalar> points = framed(rows, frame, run);
  if (frame.moves_points()) checked_magnitude(points, false, run);  // scaling may overflow
  Queries queries{points, sequence(points.rows)};
  // Searching near points one after another keeps the tree in the cache.
  if (finite && points.cols <= most_ordered_columns && points.rows > 4096) {
    const Array<KeyedRow> sorted = sorted_along_curve(points, run);
    std::transform(sorted.begin(), sorted.end(), queries.order.begin(), row_of);
  }
  return queries;
}

template <class Scalar>
Dense<Scalar> filled_in(const SparseEntries& given, Run& run) {
  const SparseRows<Scalar> rows = checked_rows<Scalar>(given, run);
  const Scalar zero = 0;
  return copy_of(Dense<Scalar>{{&zero, given.rows, given.cols, 0, 0}, nullptr}, run,
                 [&](Index i, Scalar* row) {
    for (Index e = rows.starts[i]; e < rows.starts[i + 1]; ++e) row[rows.terms[e]] = rows.values[e];
  });
}

/// The number of new points. Throws if they do not suit the model.
template <class Scalar>
Index checked_size(const NewPoints<Scalar>& points, const Frame& frame) {
  if (points.metric && *points.metric != std::pair(frame.scaling, frame.measure)) {
    fail("the new points name another metric than the model has; pass them bare");
  }
  const auto* dense = std::get_if<Dense<Scalar>>(&points.given);
  const auto* sparse = std::get_if<SparseEntries>(&points.given);
  const Index rows = dense ? dense->rows : sparse->rows;
  const Index columns = dense ? dense->cols : sparse->cols;
  if (columns != frame.columns && (rows > 0 || columns > 0)) {
    fail("the new points have ", columns, " columns; the model was fitted on ", frame.columns);
  }
  return rows == 0 ? 0 : checked_count(rows);
}

/// Dense rows may be given to a sparse model, and the reverse.
template <class Scalar>
Queries queries_of(const GivenRows<Scalar>& given, const Frame& frame, Run& run) {
  const auto* dense = std::get_if<Dense<Scalar>>(&given);
  const auto* sparse = std::get_if<SparseEntries>(&given);
  if (frame.vocabulary) {
    return sparse_queries<Scalar>(dense ? entries_of(*dense) : *sparse, frame, run);
  }
  return dense_queries(dense ? *dense : filled_in<Scalar>(*sparse, run), frame, run);
}

}  // namespace spectral::detail
