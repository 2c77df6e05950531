#pragma once

#include "spectral/defaults/kinds.hpp"
#include "spectral/defaults/steps/near_copies.hpp"
#include "spectral/defaults/steps/strands.hpp"
#include "spectral/geometry/neighbors.hpp"
#include "spectral/graph/from_neighbors.hpp"
#include "spectral/graph/kernel_choice.hpp"

namespace spectral {

namespace detail {

/// The place of a number in a list, from 1; 0 if it is not there.
[[gnu::always_inline]] inline int rank_in(Span<const int> list, int value) {
  const auto among = [&](int count) SPECTRAL_INLINE_LAMBDA {
    int rank = 0;
#pragma GCC unroll 1
    for (int t = 0; t < count; ++t) rank |= (t + 1) & -static_cast<int>(list[t] == value);
    return rank;
  };
  return list.size() == 2 * lanes ? among(2 * lanes) : among(static_cast<int>(list.size()));
}

/// Multiplies each edge by the sum, over the ends that list it, of (rank + 4)^-1.5.
inline void weigh_by_rank(Graph& graph, const NeighborTable& table, Run& run) {
  Array<double> worth(table.count() + 1, 0.0);  // by rank from 1, and 0 for none
  for (int rank = 0; rank < table.count(); ++rank) {
    worth[rank + 1] = std::pow(1 + rank / tuning::rank_offset, -tuning::rank_power) / 2;
  }
  graph.write_rows(run, [&](int i, const Graph::NewRow& row) {
    with_widest_vectors([&table, i, row, own = table.neighbors(i), by_rank = worth.data()](auto) {
      for (Index e = 0; e < row.size; ++e)
        prefetch(table.neighbors(row.neighbors[e]).data(), own.size());
      for (Index e = 0; e < row.size; ++e) {
        const int j = row.neighbors[e];
        row.weights[e] *= by_rank[rank_in(own, j)] + by_rank[rank_in(table.neighbors(j), i)];
      }
    });
  });
}

template <class = void>
Graph default_graph(Geometry& geometry, const KernelChoice& kernel, const Neighbors& asked) {
  using namespace tuning;
  int count = asked.resolve(geometry, neighbors, "AutoGraph::neighbors");
  geometry.nearest(count);
  const bool high = is_high_dimensional(geometry.dimension(), geometry.size());
  if (!high && !asked.named() && has_close_strands(geometry))
    count = std::min(count, curve_neighbors);

  const NeighborTable table = geometry.nearest(count);
  const Similarity similarity = kernel.bind(geometry);
  const Linking linking{.one_sided = high ? one_sided_in_clouds : one_sided_in_shapes,
                        .shared_neighbors = !high};
  Graph graph = graph_from_neighbors(table, similarity, linking, geometry.run());
  if (high) weigh_by_rank(graph, table, geometry.run());
  graph.set_facts({.follows_points = similarity.guessed});
  return graph;
}

}  // namespace detail

/// The default: a nearly mutual graph of 16 neighbours on the distinct points, or 6 on curves that
/// pass close to each other.
///
/// In low dimension an edge also counts by the neighbours that its ends share, which thins the
/// bridges between clusters. In high dimension it counts by how early its ends list each other.
struct AutoGraph {
  static constexpr std::string_view name = "AutoGraph";
  static constexpr Numbering numbering = Numbering::distinct;
  Neighbors neighbors{};

  /// Near copies would fill each other's lists, so each clump of them becomes one vertex.
  [[nodiscard]] std::vector<int> merge(Geometry& geometry) const {
    return neighbors.named() ? std::vector<int>() : detail::near_copies(geometry);
  }

  [[nodiscard]] Graph build(Geometry& geometry, const KernelChoice& kernel) const {
    return detail::default_graph(geometry, kernel, neighbors);
  }
};

}  // namespace spectral
