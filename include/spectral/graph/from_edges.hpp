#pragma once

#include <vector>

#include "spectral/core/graph.hpp"
#include "spectral/kernel/similarity.hpp"
#include "spectral/space/points.hpp"

namespace spectral::detail {

/// The graph in which `neighbors_of(i, add)` calls `add(j)` for each neighbour of i.
template <class NeighborsOf>
Graph graph_of_lengths(Geometry& geometry, const NeighborsOf& neighbors_of) {
  Array<int> sizes(geometry.size(), 0);
  geometry.run().parallel_for(geometry.size(), grain_for(8), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) neighbors_of(static_cast<int>(i), [&](int) { ++sizes[i]; });
  });
  Graph graph(sizes, geometry.run());
  graph.write_rows(geometry.run(), [&](int i, const Graph::NewRow& row) {
    int* next = row.neighbors;
    neighbors_of(i, [&](int j) { *next++ = j; });
    geometry.space().distances(i, {row.neighbors, row.size}, row.weights);
  });
  return graph;
}

inline Graph weighed(Graph lengths, const Similarity& similarity, Run& run) {
  lengths.write_rows(run, [&](int i, const Graph::NewRow& row) {
    similarity.weigh(i, {row.neighbors, row.size}, row.weights);
  });
  return lengths;
}

/// Loops and repeats, in either direction, are dropped.
inline Graph graph_from_edges(const std::vector<Edge>& edges, Geometry& geometry,
                              const Similarity& similarity) {
  geometry.run().enter(Stage::graph);
  Graph::require_memory(2 * static_cast<double>(edges.size()), geometry.run());
  if (Span<const Edge>(edges).size() > most_points) {
    fail("the graph policy gave ", edges.size(), " edges; the limit is ", most_points);
  }
  const Reservation held(static_cast<double>(edges.capacity() * sizeof(Edge)));
  Array<int> ends;
  for (const Edge& edge : edges) {
    if (std::min(edge.from, edge.to) < 0 || std::max(edge.from, edge.to) >= geometry.size()) {
      fail("the graph policy gave the edge (", edge.from, ", ", edge.to,
           "); both ends must be from 0 to ", geometry.size() - 1);
    }
    ends.push_back(edge.from);
    ends.push_back(edge.to);
  }
  const Groups ends_at(ends, geometry.size());
  return weighed(graph_of_lengths(geometry,
                                  [&](int i, const auto& add) {
    Array<int> others(ends_at[i]);
    for (int& end : others) end = ends[end + 1 - 2 * (end % 2)];
    std::sort(others.begin(), others.end());
    for (Index t = 0; t < others.size(); ++t) {
      if (others[t] != i && (t == 0 || others[t] != others[t - 1])) add(others[t]);
    }
  }),
                 similarity, geometry.run());
}

}  // namespace spectral::detail
