#pragma once

#include <algorithm>

#include "spectral/core/disjoint_sets.hpp"
#include "spectral/core/graph.hpp"

namespace spectral::detail {

/// The connected components of a graph.
struct Components {
  Array<int> of;     ///< Each vertex's component. Larger components have lower numbers.
  Array<int> sizes;  ///< Descending.

  [[nodiscard]] int count() const { return static_cast<int>(sizes.size()); }
};

inline Components find_components(const Graph& graph, Run& run) {
  const int n = graph.size();
  const DisjointSets sets(n, [&](int i, const auto& add) {
    graph.for_each_neighbor(i, [&](int j, double weight) {
      if (weight > 0) add(j);
    });
  }, run);
  Components found{sets.labels(), Array<int>(sets.count(), sets.count() == 1 ? n : 0)};
  if (found.count() == 1) return found;

  for (const int component : found.of) ++found.sizes[component];
  Array<int> shortfall(found.count());
  for (int c = 0; c < found.count(); ++c) shortfall[c] = n - found.sizes[c];
  const Groups by_size(shortfall, n);
  Array<int> rank(found.count());
  for (int lack = 0, next = 0; lack < n; ++lack) {
    for (const int c : by_size[lack]) found.sizes[rank[c] = next++] = n - lack;
  }
  for (int& component : found.of) component = rank[component];
  return found;
}

}  // namespace spectral::detail
