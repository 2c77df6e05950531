#pragma once

#include <algorithm>

#include "spectral/core/graph.hpp"

namespace spectral::detail {

/// By default, a group with less than this share of an average cluster's size is tiny.
inline constexpr double tiny_share = 0.1;

/// The connected components of a graph.
struct Components {
  Array<int> of;     ///< Each vertex's component. Larger components have lower numbers.
  Array<int> sizes;  ///< Descending.
  int depth = 0;     ///< The longest of the breadth-first searches, in edges.

  [[nodiscard]] int count() const { return static_cast<int>(sizes.size()); }
};

inline Components find_components(const Graph& graph, Run& run) {
  const int n = graph.size();
  Components found{.of = Array<int>(n, -1), .sizes = {}};
  Array<int> queue(n);
  int tail = 0;
  for (int root = 0; root < n; ++root) {
    if (found.of[root] >= 0) continue;
    const int first = tail;
    const int component = found.count();
    found.of[queue[tail++] = root] = component;
    int depth = 0;
    for (int head = first, level_end = tail; head < tail && tail < n; ++head) {
      if (head == level_end) {
        level_end = tail;
        ++depth;
      }
      if (head % 4096 == 0) run.advance();
      graph.for_each_neighbor(queue[head], [&](int j, double weight) {
        if (found.of[j] < 0 && weight > 0) found.of[queue[tail++] = j] = component;
      });
    }
    found.depth = std::max(found.depth, depth);
    found.sizes.push_back(tail - first);
  }
  if (found.count() == 1) return found;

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

/// Union-find. A set is named by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(int size) : parent_(sequence(size)), count_(size) {}

  int find(int i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }

  /// False if they were one set already.
  bool unite(int i, int j) {
    if (parent_[i] == parent_[j]) return false;
    i = find(i);
    j = find(j);
    if (i == j) return false;
    parent_[std::max(i, j)] = std::min(i, j);
    --count_;
    return true;
  }

  [[nodiscard]] int count() const { return count_; }

  /// Each member's set, numbered from 0.
  Array<int> labels() {
    Array<int> set_of(parent_.size());
    for (int i = 0; i < set_of.size(); ++i) set_of[i] = find(i);
    renumber(set_of, set_of.size());
    return set_of;
  }

 private:
  Array<int> parent_;
  int count_;
};

}  // namespace spectral::detail
