#pragma once

#include <algorithm>

#include "spectral/core/run.hpp"

namespace spectral::detail {

/// Union-find. A set is named by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(int size) : parent_(sequence(size)), count_(size) {}

  /// The sets that edges connect, where `edges_of(i, add)` calls `add(j)` for each edge of i.
  /// Edges within a range of vertices, which are most if near points have near numbers, are
  /// threaded.
  template <class EdgesOf>
  DisjointSets(int size, const EdgesOf& edges_of, Run& run) : DisjointSets(size) {
    edges_of(0, [&](int j) { unite(0, j); });
    if (count_ == 1) return;
    edges_of(0, [&](int j) { parent_[j] = j; });
    Array<std::uint8_t> reaches_out(size);
    count_ =
        size - run.parallel_sum(size, range_for(size), 0, [&](Index begin, Index end, int& joined) {
      for (auto i = static_cast<int>(begin); i < end; ++i) {
        if (i % cancel_stride == 0) run.advance();
        bool outside = false;
        edges_of(i, [&](int j) {
          const bool inside = j >= begin && j < end;
          outside |= !inside;
          if (inside && join(i, j)) ++joined;
        });
        reaches_out[i] = outside ? 1 : 0;
      }
    });
    for (int i = 0; i < size && count_ > 1; ++i) {
      if (i % cancel_stride == 0) run.advance();
      if (reaches_out[i] != 0) edges_of(i, [&](int j) { unite(i, j); });
    }
  }

  int find(int i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }

  /// False if they were one set already.
  bool unite(int i, int j) {
    const bool joined = join(i, j);
    count_ -= joined ? 1 : 0;
    return joined;
  }

  [[nodiscard]] int count() const { return count_; }

  /// Each member's set, numbered from 0 by first appearance.
  [[nodiscard]] Array<int> labels() const {
    Array<int> set_of(parent_.size());
    for (int i = 0, next = 0; i < set_of.size(); ++i) {
      set_of[i] = parent_[i] == i ? next++ : set_of[parent_[i]];
    }
    return set_of;
  }

 private:
  bool join(int i, int j) {
    if (parent_[i] == parent_[j]) return false;
    const int a = find(i);
    const int b = find(j);
    parent_[i] = parent_[j] = parent_[a] = parent_[b] = std::min(a, b);
    return a != b;
  }

  Array<int> parent_;  // never above the member itself
  int count_;
};

}  // namespace spectral::detail
