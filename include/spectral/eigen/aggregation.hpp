#pragma once

// Chooses which vertices merge on the next coarser level. A merge must hide no low mode: it may
// cross no weak edge, and may not absorb a vertex that is itself barely attached.

#include <algorithm>

#include "spectral/eigen/operator.hpp"

namespace spectral::detail {

class Aggregation {
 public:
  Aggregation(const Operator& op, Run& run)
      : op_(op), graph_(op.graph()), run_(run), strong_(op.size()), parent_(op.size(), -1) {
    find_strong_edges();
    seed();
    attach_leftovers();
    move_misplaced();
    count_ = renumber(parent_, count_);
  }

  [[nodiscard]] int count() const { return count_; }
  Array<int> parents() && { return std::move(parent_); }

 private:
  static constexpr double strong_share = 0.25;  // of the heaviest edge, at both ends
  static constexpr double loose_share = 0.2;    // of the median diagonal
  static constexpr double never = std::numeric_limits<double>::max();

  // Sets the weight that an edge needs in order to pull each vertex into an aggregate.
  void find_strong_edges() {
    loose_ = loose_share * op_.typical_diagonal();
    run_.parallel_for(op_.size(), graph_.grain(), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        strong_[i] = is_loose(i) ? never : strong_share * heaviest_edge(i).second;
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

  // A free vertex founds an aggregate with its strong neighbours, if most of them are free too.
  void seed() {
    Array<int> taken;
    for (int i = 0; i < op_.size(); ++i) {
      if (i % 4096 == 0) run_.advance();
      if (parent_[i] >= 0) continue;
      taken.resize(graph_.row(i).size + 1);
      int strong = 0;
      int free = 0;
      graph_.for_each_neighbor(i, [&](int j, double weight) {
        const int is_strong = weight >= std::max(strong_[i], strong_[j]) ? 1 : 0;
        taken[free] = j;
        strong += is_strong;
        free += is_strong & (parent_[j] < 0 ? 1 : 0);
      });
      if (5 * free <= 3 * strong) continue;
      for (int t = 0; t < free; ++t) parent_[taken[t]] = count_;
      parent_[i] = count_++;
    }
  }

  // A leftover vertex follows its heaviest edge.
  void attach_leftovers() {
    for (int i = 0; i < op_.size(); ++i) {
      if (parent_[i] >= 0) continue;
      const int leader = is_loose(i) ? i : heaviest_edge(i).first;
      if (parent_[leader] < 0) parent_[leader] = count_++;
      parent_[i] = parent_[leader];
    }
  }

  // Weights alone cannot tell a bridge in an unweighted graph, so an aggregate may have reached
  // across one. The vertex it took has far more weight towards some other aggregate.
  void move_misplaced() {
    Array<int> moved(op_.size());
    run_.parallel_for(op_.size(), graph_.grain(), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        moved[i] = parent_[i];
        const double own = weight_towards(i, parent_[i]);
        if (own == 0 || 6 * own > graph_.degrees()[i]) continue;
        const int rival = majority(i);
        if (weight_towards(i, rival) > 3 * own) moved[i] = rival;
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
  Array<int> parent_;
  double loose_ = 0;
  int count_ = 0;
};

}  // namespace spectral::detail
