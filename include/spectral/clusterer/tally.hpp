#pragma once

#include "spectral/core/graph.hpp"

namespace spectral::detail {

/// One vertex's weight towards each group of its neighbours, in time that its edges take.
class Tally {
 public:
  explicit Tally(Index groups) : sums_(groups, 0.0), touched_(groups + 1) {}

  /// Forgets the last vertex, and counts vertex i. `group_of(j)` is the group of vertex j.
  template <class GroupOf>
  void count(const Graph& graph, Index i, const GroupOf& group_of) {
    for (const int group : groups()) sums_[group] = 0;
    Index found = 0;
    graph.for_each_neighbor(i, [&](int j, double weight) {
      double& sum = sums_[touched_[found] = group_of(j)];
      found += (sum == 0 ? 1 : 0) & (weight > 0 ? 1 : 0);
      sum += weight;
    });
    found_ = found;
  }

  /// The groups that have any weight.
  [[nodiscard]] Span<const int> groups() const { return {touched_.data(), found_}; }
  double operator[](Index group) const { return sums_[group]; }

 private:
  Array<double> sums_;
  Array<int> touched_;
  Index found_ = 0;
};

}  // namespace spectral::detail
