#pragma once

// Chooses which vertices merge on the next coarser level. A merge must hide no low mode: it may
// cross no weak edge, and may not absorb a vertex that is itself barely attached.

#include <algorithm>

#include "spectral/eigen/operator.hpp"

namespace spectral::detail {

class Aggregation {
 public:
  Aggregation(const Operator& op, Run& run)
      : op_(op),
        graph_(op.graph()),
        run_(run),
        strong_(op.size()),
        leader_(op.size()),
        parent_(op.size()) {
    find_strong_edges();
    seed();
    attach_leftovers();
    move_misplaced();
    count_ = renumber(parent_, op.size());
  }

  [[nodiscard]] int count() const { return count_; }
  Array<int> parents() && { return std::move(parent_); }

 private:
  static constexpr double strong_share = 0.25;  // of the heaviest edge, at both ends
  static constexpr double loose_share = 0.2;    // of the median diagonal
  // A founder needs more than this share of its strong neighbours free, or aggregates are slivers.
  static constexpr double free_share = 0.6;
  // A vertex is misplaced if its aggregate holds less of its weight than the first share, and less
  // than the second of what another one holds.
  static constexpr double misplaced_share = 1.0 / 6;
  static constexpr double rival_share = 1.0 / 3;
  static constexpr double never = std::numeric_limits<double>::max();

  // Sets the weight that an edge needs in order to pull each vertex into an aggregate.
  void find_strong_edges() {
    loose_ = loose_share * op_.typical_diagonal();
    run_.parallel_for(op_.size(), graph_.grain(), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const auto [neighbor, weight] = heaviest_edge(i);
        const bool loose = is_loose(i);
        strong_[i] = loose ? never : strong_share * weight;
        leader_[i] = loose ? static_cast<int>(i) : neighbor;
        parent_[i] = -1;
      }
    });
  }

  [[nodiscard]] bool is_loose(Index i) const {
    return op_.diagonal(i) < loose_ || graph_.degrees()[i] == 0;
  }

  [[nodiscard]] std::pair<int, double> heaviest_edge(Index i) const {
    std::pair<int, double> best{-1, 0};
    graph_.for_each_neighbor(i, [&](int j, double weight) {
      best.first = weight > best.second ? j : best.first;
      best.second = std::max(weight, best.second);
    });
    return best;
  }

  // Each range of vertices is seeded by itself, and then the seams between them.
  void seed() {
    const Index range = range_for(op_.size());
    Array<Array<int>> seams(divide_up(op_.size(), range));
    run_.parallel_for(op_.size(), range, [&](Index begin, Index end) {
      Array<int> taken;
      Array<int>& seam = seams[begin / range];
      for (auto i = static_cast<int>(begin); i < end; ++i) {
        if (i % cancel_stride == 0) run_.advance();
        if (parent_[i] >= 0) continue;
        graph_.stays_within(i, begin, end) ? found_aggregate(i, taken) : seam.push_back(i);
      }
    });
    Array<int> taken;
    for (const Array<int>& seam : seams) {
      run_.advance();
      for (const int i : seam) {
        if (parent_[i] < 0) found_aggregate(i, taken);
      }
    }
  }

  // A free vertex founds an aggregate with its strong neighbours, if most of them are free too.
  // Until they are renumbered, aggregates are named by their founders.
  void found_aggregate(int i, Array<int>& taken) {
    if (taken.size() <= graph_.row(i).size) taken.resize(graph_.row(i).size + 1);
    int strong = 0;
    int free = 0;
    graph_.for_each_neighbor(i, [&](int j, double weight) {
      const int is_strong = weight >= std::max(strong_[i], strong_[j]) ? 1 : 0;
      taken[free] = j;
      strong += is_strong;
      free += is_strong & (parent_[j] < 0 ? 1 : 0);
    });
    if (free <= free_share * strong) return;
    for (int t = 0; t < free; ++t) parent_[taken[t]] = i;
    parent_[i] = i;
  }

  // A leftover vertex follows its heaviest edge, unless another has followed it by now.
  void attach_leftovers() {
    for (const int i : indices_where(op_.size(), [&](int j) { return parent_[j] < 0; }, run_)) {
      const int leader = parent_[i] >= 0 ? i : leader_[i];
      parent_[i] = parent_[leader] = parent_[leader] >= 0 ? parent_[leader] : leader;
    }
  }

  // Weights alone cannot tell a bridge in an unweighted graph, so an aggregate may have reached
  // across one. The vertex it took has far more weight towards some other aggregate.
  void move_misplaced() {
    Array<int> moved = std::move(leader_);
    run_.parallel_for(op_.size(), graph_.grain(), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        moved[i] = parent_[i];
        const double own = weight_towards(i, parent_[i]);
        if (own == 0 || own > misplaced_share * graph_.degrees()[i]) continue;
        const int rival = majority(i);
        if (own < rival_share * weight_towards(i, rival)) moved[i] = rival;
      }
    });
    parent_ = std::move(moved);
  }

  [[nodiscard]] double weight_towards(Index i, int aggregate) const {
    double sum = 0;
    graph_.for_each_neighbor(
        i, [&](int j, double weight) { sum += weight * (parent_[j] == aggregate ? 1 : 0); });
    return sum;
  }

  // The aggregate that holds most of the vertex's weight, if any does (Boyer and Moore's vote).
  [[nodiscard]] int majority(Index i) const {
    int leader = parent_[i];
    double lead = 0;
    graph_.for_each_neighbor(i, [&](int j, double weight) {
      lead += parent_[j] == leader ? weight : -weight;
      leader = lead < 0 ? parent_[j] : leader;
      lead = std::abs(lead);
    });
    return leader;
  }

  const Operator& op_;
  const Graph& graph_;
  Run& run_;
  Array<double> strong_;
  Array<int> leader_;
  Array<int> parent_;
  double loose_ = 0;
  int count_ = 0;
};

}  // namespace spectral::detail
