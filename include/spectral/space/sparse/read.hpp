#pragma once

// From the caller's entries to rows that can be searched.

#include <bit>
#include <limits>

#include "spectral/space/frame.hpp"
#include "spectral/space/sparse/entries.hpp"
#include "spectral/space/sparse/rows.hpp"

namespace spectral::detail {

/// Calls `edit(terms, values)` on each row, and keeps as many of its first entries as that returns.
template <class Scalar, class Edit>
void shorten_rows(SparseRows<Scalar>& rows, Run& run, const Edit& edit) {
  Array<Index> kept(rows.size());
  run.parallel_for(rows.size(), 256, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      kept[i] = edit(i, Span<int>(rows.terms).slice(rows.starts[i], rows.starts[i + 1]),
                     rows.values.data() + rows.starts[i]);
    }
  });
  Index size = 0;
  for (Index i = 0; i < rows.size(); size += kept[i++]) {
    const Index from = std::exchange(rows.starts[i], size);
    if (from == size) continue;
    std::copy_n(rows.terms.data() + from, kept[i], rows.terms.data() + size);
    std::copy_n(rows.values.data() + from, kept[i], rows.values.data() + size);
  }
  rows.starts.back() = size;
  rows.terms.resize(size);
  rows.values.resize(size);
}

/// Sorts a row, adds up the entries of one column, drops zeros and returns how many are left.
template <class Scalar>
Index tidy_row(Index row, Span<int> columns, Scalar* values) {
  if (!std::is_sorted(columns.begin(), columns.end())) {
    Array<std::pair<int, Scalar>> entries;
    for (Index e = 0; e < columns.size(); ++e) entries.push_back({columns[e], values[e]});
    std::sort(entries.begin(), entries.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    for (Index e = 0; e < columns.size(); ++e) std::tie(columns[e], values[e]) = entries[e];
  }
  Index kept = 0;
  for (Index e = 0; e < columns.size(); ++e) {
    Scalar sum = values[e];
    while (e + 1 < columns.size() && columns[e + 1] == columns[e]) sum += values[++e];
    check_coordinate(sum, row, columns[e]);
    columns[kept] = columns[e];
    values[kept] = sum;
    kept += sum != 0 ? 1 : 0;
  }
  return kept;
}

/// The entries by rows, checked. Their terms are still the caller's columns.
template <class Scalar>
SparseRows<Scalar> checked_rows(const SparseEntries& given, Run& run) {
  constexpr int most_columns = std::numeric_limits<int>::max();
  if (given.cols < 1 || given.cols > most_columns) {
    fail("the points have ", given.cols, " columns; they need from 1 to ", most_columns);
  }
  SparseRows<Scalar> rows;
  rows.starts = Array<Index>(given.rows + 2, 0);
  const auto is_stored = [&](double value) { return !is_finite(value) || value != 0; };
  given.for_each([&](Index i, Index j, double value) {
    if (i < 0 || i >= given.rows || j < 0 || j >= given.cols) {
      fail("the sparse matrix is ", given.rows, " x ", given.cols, " but has an entry at row ", i,
           ", column ", j);
    }
    rows.starts[i + 2] += is_stored(value) ? 1 : 0;
  });
  std::partial_sum(rows.starts.begin(), rows.starts.end(), rows.starts.begin());
  const Index size = rows.starts.back();
  run.require_memory(static_cast<double>(size) * (sizeof(int) + sizeof(Scalar)),
                     "a copy of the sparse rows", "pass fewer of them");
  rows.terms.resize(size);
  rows.values.resize(size);
  Index visited = 0;
  given.for_each([&](Index i, Index j, double value) {
    if (++visited % 65536 == 0) run.advance();
    if (!is_stored(value)) return;
    const Index at = rows.starts[i + 1]++;
    rows.terms[at] = static_cast<int>(j);
    rows.values[at] = static_cast<Scalar>(value);
  });
  rows.starts.pop_back();
  shorten_rows(rows, run, tidy_row<Scalar>);
  return rows;
}

inline Vocabulary vocabulary_of(Span<const int> entries, Index columns, const Run& run) {
  run.require_memory(static_cast<double>(columns) / 8, "a bit for each column", "use fewer");
  Array<std::uint64_t> seen(divide_up(columns, 64), 0);
  for (const int column : entries) seen[column / 64] |= std::uint64_t{1} << (column % 64);
  Array<int> used;
  for (int word = 0; word < seen.size(); ++word) {
    for (std::uint64_t bits = seen[word]; bits != 0; bits &= bits - 1)
      used.push_back(64 * word + std::countr_zero(bits));
  }
  return Vocabulary(std::move(used));
}

template <class Scalar>
void measure_rows(SparseRows<Scalar>& rows) {
  for (Index i = 0; i < rows.size(); ++i) {
    rows.squares.push_back(
        squared_length(rows.values.data() + rows.starts[i], rows.starts[i + 1] - rows.starts[i]));
  }
}

/// Checked rows as they are searched. The columns of a new point that the vocabulary lacks only
/// add to its length, so they become one last term.
template <class Scalar>
Sparse<Scalar> framed(SparseRows<Scalar> rows, const Frame& frame, Run& run) {
  const Vocabulary& vocabulary =
      *frame.vocabulary;  // NOLINT(*-optional-access): sparse rows have one
  rows.term_count = vocabulary.size();
  shorten_rows(rows, run, [&](Index, Span<int> terms, Scalar* values) {
    if (!terms.empty()) frame.apply(values, terms.size());
    Index kept = 0;
    double unknown = 0;
    for (Index e = 0; e < terms.size(); ++e) {
      const int term = vocabulary.term(terms[e]);
      if (term < 0) unknown += double{values[e]} * double{values[e]};
      if (term < 0 || values[e] == 0) continue;
      terms[kept] = term;
      values[kept++] = values[e];
    }
    if (unknown == 0) return kept;
    terms[kept] = vocabulary.size();
    values[kept] = static_cast<Scalar>(std::sqrt(unknown));
    return kept + 1;
  });
  measure_rows(rows);
  return std::make_shared<const SparseRows<Scalar>>(std::move(rows));
}

}  // namespace spectral::detail
