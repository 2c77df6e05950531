#pragma once

// Clusters from the components of the graph.

#include "spectral/clusterer/partition.hpp"
#include "spectral/defaults/kinds.hpp"

namespace spectral::detail {

/// Single linkage on the components: the k that lie farthest apart stay apart, and a tiny one joins
/// its nearest. Empty if there are not k to keep apart.
inline Array<int> linked_components(const SolvedGraph& solved, int k, Run& run) {
  const Graph& graph = solved.graph;
  const Array<int>& component_of = solved.components.of;
  DisjointSets sets(graph.size());
  Array<int> first(solved.components.count(), -1);
  Array<double> sizes(solved.components.count(), 0.0);
  for (int i = 0; i < graph.size(); ++i) {
    if (first[component_of[i]] < 0) first[component_of[i]] = i;
    sets.unite(first[component_of[i]], i);
    sizes[component_of[i]] += points_at(graph, i);
  }
  const auto around = [&](int i) {
    return Span<const int>(graph.row(i).neighbors, graph.row(i).size);
  };
  Array<Link> links = joining_links(*solved.points, around, sets, run);
  std::sort(links.begin(), links.end());

  // Tight clumps shatter the graph. Only then can tiny parts add up to a cluster.
  const double least = tuning::tiny_share * points_in(graph) / k;
  double in_sizable = 0;
  for (const double size : sizes) in_sizable += size >= least ? size : 0;
  const bool shattered = 2 * in_sizable < points_in(graph);

  DisjointSets grown(solved.components.count());
  DisjointSets clusters(solved.components.count());
  Array<Link> between_sizable;
  for (const Link& link : links) {
    const int a = grown.find(component_of[link.from]);
    const int b = grown.find(component_of[link.to]);
    if (sizes[a] >= least && sizes[b] >= least) {
      between_sizable.push_back(link);
    } else {
      clusters.unite(component_of[link.from], component_of[link.to]);
    }
    grown.unite(a, b);
    sizes[a] = sizes[b] = shattered ? sizes[a] + sizes[b] : std::max(sizes[a], sizes[b]);
  }
  if (clusters.count() < k) return {};
  for (const Link& link : between_sizable) {
    if (clusters.count() > k) clusters.unite(component_of[link.from], component_of[link.to]);
  }
  const Array<int> cluster_of = clusters.labels();
  Array<int> labels = component_of;
  for (int& label : labels) label = cluster_of[label];
  return labels;
}

/// The labels, if the graph falls apart into k clusters with at least the share `least` each;
/// otherwise empty.
inline Array<int> labels_of_components(const SolvedGraph& solved, int k, double least, Run& run) {
  const Components& components = solved.components;
  if (components.count() < k) return {};
  const auto kept = std::accumulate(components.sizes.begin(),
                                    components.sizes.begin() + solved.kept_components, 0);
  if (solved.points && solved.graph.facts().follows_points &&
      (solved.pairs.nullity > k || 2 * kept < solved.graph.size())) {
    Array<int> labels = linked_components(solved, k, run);
    if (!labels.empty()) return labels;
  }
  if (solved.kept_components < k || (solved.pairs.nullity < k && !solved.pencil.economical))
    return {};
  const bool has_choice = solved.pencil.economical && solved.pairs.vectors.cols() > k;
  if (has_choice && components.sizes[k - 1] < least * solved.graph.size()) return {};
  Array<int> labels(solved.graph.size());
  for (int i = 0; i < labels.size(); ++i) {
    const int component = components.of[solved.host(i)];
    labels[i] = component < k ? component : 0;
  }
  return labels;
}

}  // namespace spectral::detail
