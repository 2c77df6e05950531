#pragma once

// From a sparse matrix to a space that can be searched.

#include "spectral/space/source.hpp"
#include "spectral/space/sparse/read.hpp"
#include "spectral/space/sparse/sparse_space.hpp"

namespace spectral::detail {

template <class Scalar>
Distinct distinct_points(const SparseRows<Scalar>& points, Run& run) {
  const auto key = [&](Index i) { return hash_key(points[i]); };
  const auto compare = [&](int i, int j) {
    const SparseRow<Scalar> a = points[i];
    const SparseRow<Scalar> b = points[j];
    const Index size = a.terms.size();
    if (size != b.terms.size()) return size < b.terms.size() ? -1 : 1;
    const int order = compare_rows(a.terms.data(), b.terms.data(), size);
    return order != 0 ? order : compare_rows(a.values, b.values, size);
  };
  return in_row_order(distinct_by(sorted_by(points.size(), key, run), compare, run));
}

/// Takes the point of the empty rows out, and lends them the first of the others.
template <class Scalar>
Array<int> set_empty_rows_aside(const SparseRows<Scalar>& points, Distinct& distinct) {
  Array<int> empty;
  for (int i = 0; i < points.size(); ++i) {
    if (points[i].terms.empty()) empty.push_back(i);
  }
  if (empty.empty()) return empty;
  if (empty.size() == points.size()) {
    fail("every row is empty, so none has a direction; the cosine needs at least one");
  }
  const int gone = distinct.point_of_row[empty[0]];
  for (int& point : distinct.point_of_row) point = point == gone ? 0 : point - int{point > gone};
  std::shift_left(distinct.rows.begin() + gone, distinct.rows.end(), 1);
  distinct.rows.pop_back();
  return empty;
}

template <class Scalar>
std::shared_ptr<const Space> sparse_space(Sparse<Scalar> points, Array<int> rows, Run& run) {
  return std::make_shared<SparseSpace<Scalar>>(std::move(points), std::move(rows), run);
}

template <class Scalar>
Source open_sparse(const SparseEntries& given, Scaling scaling, Run& run) {
  SparseRows<Scalar> rows = checked_rows<Scalar>(given, run);
  Frame frame{.scaling = scaling,
              .columns = given.cols,
              .vocabulary = vocabulary_of(rows.terms, given.cols, run)};
  if (scaling == Scaling::power_of_two) {
    frame.unit = unit_for(magnitude(rows.values.data(), rows.values.size()));
  }
  const Sparse<Scalar> points = framed(std::move(rows), frame, run);
  Distinct distinct = distinct_points(*points, run);
  Array<int> empty;
  if (scaling == Scaling::unit_sphere) empty = set_empty_rows_aside(*points, distinct);
  return {.space = sparse_space(points, std::move(distinct.rows), run),
          .point_of_row = std::move(distinct.point_of_row),
          .unit = frame.unit,
          .empty_rows = std::move(empty),
          .frame = std::move(frame)};
}

}  // namespace spectral::detail
