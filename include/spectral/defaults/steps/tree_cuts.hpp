#pragma once

// Ways to cut a merge tree into clusters.

#include <queue>

#include "spectral/defaults/steps/merge_tree.hpp"

namespace spectral::detail {

using Splits = MergeTree::Splits;

inline int clusters_from(const Splits& split) {
  return std::accumulate(split.begin(), split.end(), 1);
}

/// Drops the splits below a node that is whole.
inline Splits reachable(const MergeTree& tree, Splits split) {
  for (Index at = tree.root(); at >= tree.leaves(); --at) {
    if (split[at] == 0) split[tree[at].left] = split[tree[at].right] = 0;
  }
  return split;
}

struct StandingOut {
  Splits opened;  ///< The nodes above the groups.
  Splits splits;  ///< Those of them that part off more than a crumb.
  int count;
  double contrast;  ///< The ratio of the two eigenvalues, in the geometric mean.
  double inner;     ///< The volume of their subgraphs.
};

/// Drops the splits that part off a crumb: a tiny group with more weight to others than within.
inline Splits without_crumbs(const MergeTree& tree, Splits split) {
  const double tiny = tuning::tiny_share * tree[tree.root()].volume / clusters_from(split);
  Splits crumb(tree.size(), 0);
  for (Index at = 0; at < tree.size(); ++at) {
    const MergeTree::Node& node = tree[at];
    if (split[at] == 0) {
      crumb[at] = node.volume < tiny && 2 * node.inner < node.volume ? 1 : 0;
    } else {
      crumb[at] = crumb[node.left] & crumb[node.right];
      split[at] = crumb[node.left] + crumb[node.right] == 0 ? 1 : 0;
    }
  }
  return split;
}

/// The groups whose own split has a far higher eigenvalue than the one that made them. It is the
/// eigengap, group by group.
inline StandingOut standing_out(const MergeTree& tree) {
  const double floor = tree.is_of_shapes() ? tuning::split_floor_in_shapes : tuning::split_floor;
  Array<double> made(tree.size(), 0.0);
  for (Index at = tree.leaves(); at < tree.size(); ++at)
    made[tree[at].left] = made[tree[at].right] = tree[at].value;
  Array<double> best(tree.size());
  Array<double> inner(tree.size());
  Splits split(tree.size(), 0);
  for (Index at = 0; at < tree.size(); ++at) {
    const MergeTree::Node& node = tree[at];
    inner[at] = node.inner;
    best[at] =
        at == tree.root() ? 0 : node.volume * std::log((node.value + floor) / (made[at] + floor));
    if (at < tree.leaves() || best[at] > best[node.left] + best[node.right]) continue;
    best[at] = best[node.left] + best[node.right];
    inner[at] = inner[node.left] + inner[node.right];
    split[at] = 1;
  }
  const Splits opened = reachable(tree, std::move(split));
  split = without_crumbs(tree, opened);
  const double volume = tree[tree.root()].volume;
  return {opened, split, clusters_from(split),
          volume > 0 ? std::exp(best[tree.root()] / volume) : 1, inner[tree.root()]};
}

/// Labels of even sizes: the last merges are undone in which neither part is small, then those in
/// which neither is tiny, and then any.
inline Array<int> cut_evenly(const MergeTree& tree, int count) {
  Splits split(tree.size(), 0);
  int clusters = 1;
  for (const double share : {tuning::small_share, tuning::tiny_share, 0.0}) {
    const double least = share * tree[tree.root()].volume / count;
    for (Index at = tree.root(); at >= tree.leaves() && clusters < count; --at) {
      if (std::min(tree[tree[at].left].volume, tree[tree[at].right].volume) < least) continue;
      clusters += 1 - std::exchange(split[at], 1);
    }
  }
  return tree.labels(split);
}

/// The splits whose costs fall furthest below `bar` in sum. One above it may open the way.
inline Splits splits_below(const MergeTree& tree, const Array<double>& costs, double bar) {
  Array<double> gain(tree.size(), 0.0);
  Splits split(tree.size(), 0);
  for (Index at = tree.leaves(); at < tree.size(); ++at) {
    gain[at] = std::max(0.0, bar - costs[at] + gain[tree[at].left] + gain[tree[at].right]);
    split[at] = gain[at] > 0 ? 1 : 0;
  }
  return reachable(tree, std::move(split));
}

/// Adds the cheapest splits until there are `count` clusters.
inline void complete_splits(const MergeTree& tree, const Array<double>& costs, int count,
                            Splits& split) {
  std::priority_queue<std::pair<double, Index>> open;
  const auto offer = [&](Index at) {
    if (at >= tree.leaves() && split[at] == 0) open.emplace(-costs[at], at);
  };
  offer(tree.root());
  for (Index at = tree.leaves(); at < tree.size(); ++at) {
    if (split[at] == 0) continue;
    offer(tree[at].left);
    offer(tree[at].right);
  }
  for (int clusters = clusters_from(split); clusters < count && !open.empty(); ++clusters) {
    const Index at = open.top().second;
    open.pop();
    split[at] = 1;
    offer(tree[at].left);
    offer(tree[at].right);
  }
}

/// Labels from the splits whose eigenvalues add up to least. A giant that stands out stays whole.
inline Array<int> cut_cheapest(const MergeTree& tree, const StandingOut& groups, int count) {
  constexpr double never = 4;  // no eigenvalue is above 2
  const double giant = tuning::giant_ratio * tree[tree.root()].volume / count;
  Array<double> costs(tree.size(), 0.0);
  for (Index at = tree.root(); at >= tree.leaves(); --at) {
    const MergeTree::Node& node = tree[at];
    if (costs[at] == never || (groups.opened[at] == 0 && node.volume > giant)) {
      costs[at] = costs[node.left] = costs[node.right] = never;
    }
    costs[at] = std::max(costs[at], node.value);
  }
  double low = 0;
  double high = never;
  for (int step = 0; step < 30; ++step) {
    const double middle = (low + high) / 2;
    (clusters_from(splits_below(tree, costs, middle)) < count ? low : high) = middle;
  }
  Splits split = splits_below(tree, costs, low);
  complete_splits(tree, costs, count, split);
  return tree.labels(split);
}

}  // namespace spectral::detail
