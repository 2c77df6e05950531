#pragma once

#include <algorithm>

#include "spectral/core/groups.hpp"
#include "spectral/space/row_order.hpp"

namespace spectral::detail {

struct Distinct {
  Array<int> rows;          ///< The first row of each distinct point.
  Array<int> point_of_row;  ///< The inverse, which sends copies to the same point.

  static Distinct all(Index count) { return {sequence(count), sequence(count)}; }

  /// Numbers the points as they come in `order`, which has the same rows.
  void follow(const Array<int>& order) {
    if (std::ranges::equal(order, rows)) return;
    Array<int> number(rows.size());
    for (int i = 0; i < order.size(); ++i) number[point_of_row[order[i]]] = i;
    for (int& point : point_of_row) point = number[point];
    rows = order;
  }
};

/// Negative, zero or positive, as row a is before, equal to or after row b. Bits are compared, so
/// that a NaN equals itself and has its place in the order.
template <class Scalar>
int compare_rows(const Scalar* a, const Scalar* b, Index size) {
  for (Index j = 0; j < size; ++j) {
    const auto x = value_bits(a[j]);
    const auto y = value_bits(b[j]);
    if (x != y) return (x < y) == (x >= 0 || y >= 0) ? -1 : 1;
  }
  return 0;
}

/// The distinct rows in the order of `items`, in which equal rows have equal keys.
inline Distinct distinct_by(Array<KeyedRow> items, Callback<int(int, int)> compare_by_row,
                            Run& run) {
  const auto compare = [&](KeyedRow a, KeyedRow b) { return compare_by_row(row_of(a), row_of(b)); };
  const auto before = [&](KeyedRow a, KeyedRow b) {
    const int order = compare(a, b);
    return order == 0 ? a < b : order < 0;
  };
  Distinct distinct{Array<int>(items.size()), Array<int>(items.size())};
  int count = 0;
  for (Index first = 0, last = 0; first < items.size(); first = last) {
    if (first % 4096 == 0) run.advance();
    while (last < items.size() && (items[last] >> 32U) == (items[first] >> 32U)) ++last;
    if (!std::is_sorted(&items[first], items.data() + last, before)) {
      std::sort(&items[first], items.data() + last, before);
    }
    for (Index at = first; at < last; ++at) {
      if (at == first || compare(items[at - 1], items[at]) != 0) {
        distinct.rows[count++] = row_of(items[at]);
      }
      distinct.point_of_row[row_of(items[at])] = count - 1;
    }
  }
  distinct.rows.resize(count);
  return distinct;
}

inline Distinct in_row_order(Distinct distinct) {
  renumber(distinct.point_of_row, distinct.rows.size());
  for (auto row = static_cast<int>(distinct.point_of_row.size()) - 1; row >= 0; --row) {
    distinct.rows[distinct.point_of_row[row]] = row;
  }
  return distinct;
}

/// Finite points of low dimension come out in curve order, and others in the order of their rows.
template <class Scalar>
Distinct distinct_points(const Dense<Scalar>& points, bool finite, Run& run) {
  const auto compare = [&](int i, int j) {
    return compare_rows(points.row(i), points.row(j), points.cols);
  };
  if (finite && points.cols <= most_ordered_columns) {
    return distinct_by(sorted_along_curve(points, run), compare, run);
  }
  const auto key = [&](Index i) { return hash_key(points.row(i), points.cols); };
  return in_row_order(distinct_by(sorted_by(points.rows, key, run), compare, run));
}

}  // namespace spectral::detail
