#pragma once

// Writes a symmetric graph from neighbour lists straight into compressed rows.

#include <atomic>

#include "spectral/core/graph.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral::detail {

/// Which entries of a neighbour table are returned, and who lists each point in vain.
class Reciprocity {
 public:
  Reciprocity(const NeighborTable& table, Run& run) : table_(table), mutual_(table.size() * table.count()) {
    run.parallel_for(table.size(), grain_for(4 * Index{table.count()}), [&](Index begin, Index end) {
      for (auto i = static_cast<int>(begin); i < end; ++i) {
        for (int t = 0; t < table.count(); ++t) mutual_[i * Index{table.count()} + t] = lists(table.neighbors(table.neighbors(i)[t]), i) ? 1 : 0;
      }
    }, 0.2);
  }

  [[nodiscard]] bool mutual(Index i, int t) const { return mutual_[i * table_.count() + t] != 0; }

 private:
  static bool lists(Span<const int> neighbors, int i) {
    int found = 0;
    for_each_index(neighbors.size(), [&](Index t) { found |= neighbors[t] == i ? 1 : 0; });
    return found != 0;
  }

  const NeighborTable& table_;
  Array<std::uint8_t> mutual_;
};

/// A weight is the similarity, times `one_sided` if only one end lists the other. The `links` are
/// further edges, weighted in the same way.
inline Graph graph_from_neighbors(const NeighborTable& table, const Similarity& similarity, double one_sided, Span<const Link> links, Run& run) {
  run.enter(Stage::graph);
  const Index n = table.size();
  const int count = table.count();
  const Reciprocity reciprocity(table, run);
  const auto for_each_incoming = [&](const auto& visit) {
    for (int i = 0; i < n && one_sided > 0; ++i) {
      if (i % 4096 == 0) run.advance();
      for (int t = 0; t < count; ++t) {
        if (!reciprocity.mutual(i, t)) visit(table.neighbors(i)[t], i, table.distances(i)[t]);
      }
    }
    for (const Link& link : links) {
      visit(link.to, link.from, link.length);
      visit(link.from, link.to, link.length);
    }
  };
  Array<int> sizes(n, one_sided > 0 ? count : 0);
  Array<int> filled(n, 0);
  for (Index i = 0; i < n && one_sided == 0; ++i) {
    for (int t = 0; t < count; ++t) sizes[i] += reciprocity.mutual(i, t) ? 1 : 0;
  }
  for_each_incoming([&](int to, int, double) { ++sizes[to]; });
  Graph graph(sizes, run);
  for_each_incoming([&](int to, int from, double length) {
    const Graph::NewRow row = graph.unfinished_row(to);
    row.neighbors[filled[to]] = from;
    row.weights[filled[to]++] = length;
  });
  graph.write_rows(run, [&](int i, const Graph::NewRow& row) {
    Index at = filled[i];
    for (int t = 0; t < count; ++t) {
      if (one_sided == 0 && !reciprocity.mutual(i, t)) continue;
      row.neighbors[at] = table.neighbors(i)[t];
      row.weights[at++] = table.distances(i)[t];
    }
    similarity.weigh(i, {row.neighbors, row.size}, row.weights);
    if (one_sided == 0 || one_sided == 1) return;
    for (Index e = 0; e < row.size; ++e) row.weights[e] *= e >= filled[i] && reciprocity.mutual(i, static_cast<int>(e - filled[i])) ? 1 : one_sided;
  });
  return graph;
}

}  // namespace spectral::detail
