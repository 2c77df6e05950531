#pragma once

#include "spectral/defaults/auto_kernel.hpp"
#include "spectral/defaults/near_copies.hpp"
#include "spectral/graph/knn.hpp"

namespace spectral {

namespace detail {

inline Array<Link> bridges(Geometry& geometry, const NeighborTable& table) {
  if (!geometry.space().measurable()) return {};
  DisjointSets sets = connected_sets(table, unlimited, geometry.run());
  if (sets.count() == 1) return {};
  const Array<int> set_of = sets.labels();
  Array<int> sizes(sets.count(), 0);
  for (const int set : set_of) ++sizes[set];
  Array<Link> links = joining_links(geometry.space(), table, sets, geometry.run());

  const int clusters = geometry.clusters.value_or(1);
  const auto sizable = [&](int size) {
    return size >= tuning::tiny_share * geometry.size() / clusters;
  };
  // Tight clumps, such as near copies, shatter the graph. Only then can tiny parts add up to a
  // cluster.
  const bool shattered = 2 * std::accumulate(sizes.begin(), sizes.end(), 0, [&](int sum, int size) {
    return sum + (sizable(size) ? size : 0);
  }) < geometry.size();
  std::sort(links.begin(), links.end());
  DisjointSets joined(static_cast<int>(sizes.size()));
  Array<Link> used;
  Array<Link> between_sizable;
  for (const Link& link : links) {
    const int a = joined.find(set_of[link.from]);
    const int b = joined.find(set_of[link.to]);
    (sizable(sizes[a]) && sizable(sizes[b]) ? between_sizable : used).push_back(link);
    joined.unite(a, b);
    sizes[a] = sizes[b] = shattered ? sizes[a] + sizes[b] : std::max(sizes[a], sizes[b]);
  }
  if (between_sizable.size() < clusters - 1) return links;
  for (Index at = 0; at < between_sizable.size() - (clusters - 1); ++at) {
    used.push_back(between_sizable[at]);
  }
  return used;
}

template <class = void>
Graph default_graph(Geometry& geometry, const KernelChoice& kernel, int neighbors) {
  const NeighborTable table = geometry.nearest(neighbors);
  const Similarity similarity = kernel.bind(geometry);
  geometry.run().enter(Stage::graph);
  const Array<Link> links = bridges(geometry, table);
  const Linking linking{
      .one_sided = 0.1, .shared_neighbors = !is_high_dimensional(geometry), .links = links};
  Graph graph = graph_from_neighbors(table, similarity, linking, geometry.run());
  graph.set_facts({.follows_points = similarity.guessed});
  return graph;
}

}  // namespace detail

/// The default: a 16-NN graph on the distinct points that is nearly mutual, and connected.
///
/// A one-sided edge has a tenth of its weight. In low dimension an edge also counts by the
/// neighbours that its ends share, which thins the bridges between clusters. Components are joined
/// along their shortest links, except that the k farthest apart stay apart if there are k or more.
struct AutoGraph {
  static constexpr std::string_view name = "AutoGraph";
  static constexpr Numbering numbering = Numbering::distinct;
  Neighbors neighbors{};

  /// Near copies would fill each other's lists, so each clump of them becomes one vertex.
  [[nodiscard]] std::vector<int> merge(Geometry& geometry) const {
    return neighbors.named() ? std::vector<int>() : detail::near_copies(geometry);
  }

  [[nodiscard]] Graph build(Geometry& geometry, const KernelChoice& kernel) const {
    return detail::default_graph(
        geometry, kernel,
        neighbors.resolve(geometry, AutoKernel::neighbors, "AutoGraph::neighbors"));
  }
};

}  // namespace spectral
