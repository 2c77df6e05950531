#pragma once

#include "spectral/geometry/links.hpp"

namespace spectral::detail {

/// The longest edge of the minimum spanning tree, exactly, in O(n) memory.
///
/// Any spanning tree's longest edge is an upper bound. It is the answer if no shorter edge crosses
/// the cut that it closes; if one does, that edge improves the tree.
inline double longest_tree_edge(const Space& space, const NeighborTable& table, Run& run) {
  // No tree can do better than the point whose nearest neighbour is farthest.
  double floor = 0;
  for (Index i = 0; i < table.size(); ++i) floor = std::max(floor, table.distances(i)[0]);
  DisjointSets settled = connected_sets(table, floor, run);
  if (settled.count() == 1) return floor;

  Array<Link> links;
  for (int i = 0; i < table.size(); ++i) {
    for (int t = 0; t < table.count(); ++t) {
      const Link link{table.distances(i)[t], i, table.neighbors(i)[t]};
      if (link.length > floor && settled.find(i) != settled.find(link.to)) links.push_back(link);
    }
  }
  DisjointSets sets = settled;
  for (const Link& link : links) sets.unite(link.from, link.to);
  const auto around = [&](int i) -> Span<const int> { return table.neighbors(i); };
  for (const Link& link : joining_links(space, around, sets, run)) links.push_back(link);

  while (true) {
    std::sort(links.begin(), links.end());
    sets = settled;
    Array<Link> tree;
    for (const Link& link : links) {
      if (sets.count() == 2 && sets.find(link.from) == sets.find(link.to)) continue;
      if (sets.count() == 2 || sets.unite(link.from, link.to)) tree.push_back(link);
      if (tree.size() == settled.count() - 1) break;
    }
    const double longest = tree.back().length;
    if (longest <= floor) return floor;

    const Groups sides(sets.labels(), 2);
    const int smaller = sides[0].size() <= sides[1].size() ? 0 : 1;
    Array<int> unsure;  // a list that reaches past `longest` has shown all its shorter edges
    for (const int i : sides[smaller]) {
      if (table.distances(i)[table.count() - 1] < longest) unsure.push_back(i);
    }
    const NeighborTable across = space.nearest_among(sides[1 - smaller], unsure, 1, longest, run);
    links = std::move(tree);
    const Index known = links.size();
    for (Index q = 0; q < unsure.size(); ++q) {
      const Link link{across.distances(q)[0], unsure[q], across.neighbors(q)[0]};
      if (link.to >= 0 && link.length < longest) links.push_back(link);
    }
    if (links.size() == known) return longest;
  }
}

}  // namespace spectral::detail
