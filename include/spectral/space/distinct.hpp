#pragma once

#include <algorithm>

#include "spectral/core/groups.hpp"
#include "spectral/space/row_order.hpp"

namespace spectral::detail {

struct Distinct {
  Array<int> rows;          ///< The first row of each distinct point.
  Array<int> point_of_row;  ///< The inverse, which sends copies to the same point.

  static Distinct all(Index count) { return {sequence(count), sequence(count)}; }
};

/// Low-dimensional points come out in curve order, and others in the order of their rows.
template <class Scalar>
Distinct distinct_points(const Dense<Scalar>& points, Run& run) {
  Array<KeyedRow> items = sorted_rows(points, run);
  // Negative, zero or positive, as the row of a is before, equal to or after that of b.
  const auto compare = [&](KeyedRow a, KeyedRow b) {
    const Scalar* left = points.row(row_of(a));
    const auto [x, y] = std::mismatch(left, left + points.cols, points.row(row_of(b)));
    return x == left + points.cols ? 0 : 2 * int{*x > *y} - 1;
  };
  const auto before = [&](KeyedRow a, KeyedRow b) {
    const int order = compare(a, b);
    return order == 0 ? a < b : order < 0;
  };
  Distinct distinct{Array<int>(points.rows), Array<int>(points.rows)};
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
  if (points.cols > most_ordered_columns) {
    renumber(distinct.point_of_row, count);
    for (auto row = static_cast<int>(points.rows) - 1; row >= 0; --row) {
      distinct.rows[distinct.point_of_row[row]] = row;
    }
  }
  return distinct;
}

}  // namespace spectral::detail
