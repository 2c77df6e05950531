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
  const Index n = items.size();
  const auto repeats_key = [&](Index at) {
    return at > 0 && at < n && items[at] >> 32U == items[at - 1] >> 32U;
  };
  const Array<int> runs =
      indices_where(n, [&](int at) { return !repeats_key(at) && repeats_key(at + 1); }, run);
  run.parallel_for(runs.size(), grain_for(64), [&](Index begin, Index end) {
    for (const int first : Span<const int>(runs).slice(begin, end)) {
      Index last = first + 1;
      while (repeats_key(last)) ++last;
      if (!std::is_sorted(&items[first], items.data() + last, before))
        std::sort(&items[first], items.data() + last, before);
    }
  });
  const Array<int> firsts = indices_where(
      n, [&](int at) { return !repeats_key(at) || compare(items[at - 1], items[at]) != 0; }, run);
  Distinct distinct{Array<int>(firsts.size()), Array<int>(n)};
  run.parallel_for(firsts.size(), grain_for(2), [&](Index begin, Index end) {
    for (auto point = static_cast<int>(begin); point < end; ++point) {
      distinct.rows[point] = row_of(items[firsts[point]]);
      const Index last = point + 1 < firsts.size() ? firsts[point + 1] : n;
      for (Index at = firsts[point]; at < last; ++at)
        distinct.point_of_row[row_of(items[at])] = point;
    }
  });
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
