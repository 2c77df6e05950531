#pragma once

// What every graph must be, whoever made it.

#include <bit>

#include "spectral/core/graph.hpp"

namespace spectral::detail {

/// Leaves room to add up the weights of any graph.
inline constexpr double heaviest_weight = 1e290;

/// A hash of an entry that its mirror image cancels, so that a symmetric graph's add up to zero.
inline std::uint64_t imbalance(Index i, Index j, double weight) {
  const auto bits = std::bit_cast<std::uint64_t>(weight);
  std::uint64_t hash = (bits + static_cast<std::uint64_t>(i + j)) * 0x9e3779b97f4a7c15U;
  hash ^= hash >> 32U;
  return bits << 1U == 0 ? 0 : hash * static_cast<std::uint64_t>(j - i);
}

/// Whether the graph is symmetric to the last bit. No entry has to be looked up.
inline bool exactly_symmetric(const Graph& graph, Run& run) {
  const std::uint64_t total = run.parallel_sum(graph.size(), graph.grain(), std::uint64_t{0},
                                               [&](Index begin, Index end, std::uint64_t& balance) {
    std::uint64_t sum = 0;
    for (Index i = begin; i < end; ++i) {
      graph.for_each_neighbor(i, [&](int j, double weight) { sum += imbalance(i, j, weight); });
    }
    balance = sum;
  });
  return total == 0;
}

/// Averages mirror entries that differ by rounding. Of those that differ by more, the first goes to
/// `refuse(i, j, weight of (i, j), weight of (j, i))`, which throws.
inline void symmetrize(Graph& graph, Callback<void(int, int, double, double)> refuse, Run& run) {
  constexpr double rounding = 1e-4;     // of weights that were computed in float
  constexpr double negligible = 1e-12;  // beside a degree
  struct Mismatch {
    int i = -1;
    int j = 0;
    double here = 0;
    double there = 0;
    void operator+=(const Mismatch& later) { *this = i < 0 ? later : *this; }
  };
  const Mismatch first = run.parallel_sum(graph.size(), graph.grain(8), Mismatch{},
                                          [&](Index begin, Index end, Mismatch& found) {
    for (auto i = static_cast<int>(begin); i < end && found.i < 0; ++i) {
      if (i % cancel_stride == 0) run.advance();
      const Graph::NewRow row = graph.unfinished_row(i);
      for (Index e = 0; e < row.size; ++e) {
        const int j = row.neighbors[e];
        const Graph::NewRow other = graph.unfinished_row(j);
        const int* at = other.size == graph.size()
                            ? other.neighbors + i
                            : std::lower_bound(other.neighbors, other.neighbors + other.size, i);
        const bool stored = at < other.neighbors + other.size && *at == i;
        if (stored && j <= i) continue;  // a pair belongs to its lower row, and so to one thread
        const double here = row.weights[e];
        const double there = stored ? other.weights[at - other.neighbors] : 0;
        if (std::abs(here - there) >
            rounding * std::max(here, there) +
                negligible * std::max(graph.degrees()[i], graph.degrees()[j])) {
          found += {i, j, here, there};
        }
        row.weights[e] = stored ? here / 2 + there / 2 : 0;
        if (stored) other.weights[at - other.neighbors] = row.weights[e];
      }
    }
  });
  if (first.i >= 0) refuse(first.i, first.j, first.here, first.there);
  graph.write_rows(run, [](int, const Graph::NewRow&) {});
}

/// Throws for entry e of vertex i, unless it is sound after all. `rows` names the vertices.
inline void explain_entry(const Graph& graph, Span<const int> rows, Index i, Index e) {
  const Graph::Row row = graph.row(i);
  const int j = row.neighbors[e];
  if (j < 0 || j >= graph.size()) {
    fail("the graph policy gave row ", rows[i], " the neighbour ", j, "; it must be from 0 to ",
         graph.size() - 1);
  }
  if (e > 0 && j <= row.neighbors[e - 1]) {
    fail("the graph policy listed row ", rows[j], " twice for row ", rows[i],
         ", or did not finish that row with write_row");
  }
  if (!is_within(row.weights[e], 0, heaviest_weight)) {
    fail("the kernel or graph policy gave ", row.weights[e], " for rows ", rows[i], " and ",
         rows[j], "; a weight must be finite and not negative");
  }
  if (j == i && row.weights[e] > 0) {
    fail("the graph policy joined row ", rows[i], " to itself; a graph must have no loops");
  }
}

/// Throws unless a policy built a graph on these rows with weights that are finite, not negative
/// and symmetric up to rounding, which is averaged away. A sound graph takes one pass.
inline void check_built(Graph& graph, Span<const int> rows, Run& run) {
  if (graph.size() != rows.size()) {
    fail("the graph policy built a graph on ", graph.size(),
         " vertices; it needs one for each of the ", rows.size(), " points");
  }
  const std::uint64_t balance = run.parallel_sum(graph.size(), graph.grain(), std::uint64_t{0},
                                                 [&](Index begin, Index end, std::uint64_t& total) {
    std::uint64_t sum = 0;
    for (Index i = begin, n = graph.size(); i < end; ++i) {
      const Graph::Row row = graph.row(i);
      for (Index e = 0, before = -1; e < row.size; before = row.neighbors[e++]) {
        const Index j = row.neighbors[e];
        // As bits, negative numbers and NaN are above every allowed weight.
        if (j <= before || j >= n || j == i ||
            std::bit_cast<std::uint64_t>(row.weights[e]) >
                std::bit_cast<std::uint64_t>(heaviest_weight)) [[unlikely]] {
          explain_entry(graph, rows, i, e);
        }
        sum += imbalance(i, j, row.weights[e]);
      }
    }
    total = sum;
  });
  if (balance == 0) return;
  symmetrize(graph, [&](int i, int j, double here, double there) {
    fail("the kernel or graph policy gave ", here, " for rows ", rows[i], " and ", rows[j], " but ",
         there, " for rows ", rows[j], " and ", rows[i], "; weights must be symmetric");
  }, run);
}

}  // namespace spectral::detail
