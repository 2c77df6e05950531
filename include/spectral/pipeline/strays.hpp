#pragma once

// Strays are the vertices of components that get no cluster of their own. They are left out of the
// eigenproblem, and each of their components takes the label of one host vertex.

#include "spectral/core/components.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// How many components, from the largest down, could be clusters. A tiny one could not: it has
/// under a tenth of an average cluster's vertices, or a hundredth if there are just k components.
inline int sizable_components(const Components& components, int clusters) {
  constexpr double tiny_share = 0.1;
  const double average = static_cast<double>(components.of.size()) / clusters;
  const double least = std::max(std::min(3.0, average / 2),
                                (components.count() == clusters ? 0.1 : 1) * tiny_share * average);
  const auto sizable = std::count_if(components.sizes.begin(), components.sizes.end(),
                                     [&](int size) { return size >= least; });
  return std::max(1, static_cast<int>(sizable));
}

/// Raises `kept` until those components have a distinct point for each cluster.
inline int with_room_for(int clusters, int kept, const Components& components,
                         const Array<int>& first_copy) {
  Array<int> distinct = components.sizes;
  for (int i = 0; i < first_copy.size(); ++i) {
    distinct[components.of[i]] -= first_copy[i] != i ? 1 : 0;
  }
  int room = std::accumulate(distinct.begin(), distinct.begin() + kept, 0);
  while (room < clusters) room += distinct[kept++];
  return kept;
}

/// The host of each component from `kept` on: the nearest kept point.
inline Array<int> nearest_hosts(const Components& components, int kept, const Space& space,
                                Run& run) {
  Array<int> staying;
  Array<int> strays;
  // A large component sends only some scouts, as each costs a search.
  constexpr int scouts = 32;
  Array<int> seen(components.count(), 0);
  for (int i = 0; i < components.of.size(); ++i) {
    const int component = components.of[i];
    if (component < kept) {
      staying.push_back(i);
    } else if (seen[component]++ % divide_up(components.sizes[component], scouts) == 0) {
      strays.push_back(i);
    }
  }
  const NeighborTable nearest = space.nearest_among(staying, strays, 1, unlimited, run);
  Array<int> hosts(components.count(), 0);
  Array<double> apart(components.count(), unlimited);
  for (Index s = 0; s < strays.size(); ++s) {
    const int component = components.of[strays[s]];
    if (nearest.distances(s)[0] >= apart[component]) continue;
    apart[component] = nearest.distances(s)[0];
    hosts[component] = nearest.neighbors(s)[0];
  }
  return hosts;
}

/// Without distances: the best-connected vertex of the largest component, or with `balance` of the
/// component that has least so far.
inline Array<int> hub_hosts(const Components& components, int kept, const Graph& graph,
                            bool balance) {
  Array<int> hosts(components.count(), -1);
  for (int i = 0; i < graph.size(); ++i) {
    int& hub = hosts[components.of[i]];
    if (hub < 0 || graph.degrees()[i] > graph.degrees()[hub]) hub = i;
  }
  Array<int> loads(Span<const int>(components.sizes).slice(0, kept));
  for (int component = kept; component < components.count(); ++component) {
    const Index host = balance ? std::min_element(loads.begin(), loads.end()) - loads.begin() : 0;
    loads[host] += components.sizes[component];
    hosts[component] = hosts[host];
  }
  return hosts;
}

}  // namespace spectral::detail
