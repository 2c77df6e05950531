#pragma once

#include <memory>

#include "spectral/core/contract.hpp"
#include "spectral/eigen/aggregation.hpp"

namespace spectral::detail {

/// An operator and ever coarser copies of it, each its restriction to piecewise constant vectors.
class Hierarchy {
 public:
  Hierarchy(const Operator& finest, Run& run) : finest_(finest) {
    while (level(depth()).graph().entries() > 0) {
      const Operator& fine = level(depth());
      Aggregation aggregation(fine, run);
      const int count = aggregation.count();
      if (count > stalled_share * fine.size()) break;
      coarse_.push_back(
          std::make_unique<Coarse>(fine, std::move(aggregation).parents(), count, run));
    }
  }

  /// The number of the coarsest level; the finest is 0.
  [[nodiscard]] Index depth() const { return coarse_.size(); }
  [[nodiscard]] const Operator& level(Index l) const {
    return l == 0 ? finest_ : coarse_[l - 1]->op;
  }
  /// The last level that is large enough to iterate on with a block of this width.
  [[nodiscard]] Index coarsest_for(Index width) const {
    Index l = 0;
    while (l < depth() &&
           level(l + 1).size() - level(l + 1).nullity() > std::max(least_room, 2 * width)) {
      ++l;
    }
    return l;
  }
  /// For each vertex of level l, the vertex of level l + 1 that holds it.
  [[nodiscard]] const Array<int>& parents(Index l) const { return coarse_[l]->parents; }
  /// For each vertex of level l + 1, the vertices of level l that it holds.
  [[nodiscard]] const Groups& children(Index l) const { return coarse_[l]->children; }

 private:
  // A level that keeps more of the vertices than this costs more than it helps.
  static constexpr double stalled_share = 0.95;
  // A level no larger is solved densely in less time than one iteration takes to set up.
  static constexpr Index least_room = 32;

  struct Coarse {
    Coarse(const Operator& fine, Array<int> parent_of, int count, Run& run)
        : parents(std::move(parent_of)),
          children(parents, count),
          graph(contract(fine.graph(), parents, children, run)),
          op(restriction_of(fine, run)) {}

    [[nodiscard]] Operator restriction_of(const Operator& fine, Run& run) const {
      Array<double> mass(graph.size());
      Array<double> potential(fine.has_potential() ? graph.size() : 0);
      Array<int> component_of(fine.nullity() > 0 ? graph.size() : 0);
      run.parallel_for(graph.size(), grain_for(lanes), [&](Index begin, Index end) {
        for (Index parent = begin; parent < end; ++parent) {
          double total = 0;
          double weighted = 0;
          for (const int i : children[parent]) {
            total += fine.mass(i);
            weighted += fine.mass(i) * fine.potential(i);
          }
          mass[parent] = total;
          if (!potential.empty()) potential[parent] = weighted / total;
          if (!component_of.empty()) component_of[parent] = fine.component(children[parent][0]);
        }
      });
      return {graph, std::move(mass), std::move(potential), std::move(component_of),
              fine.nullity()};
    }

    Array<int> parents;
    Groups children;
    Graph graph;
    Operator op;
  };

  const Operator& finest_;
  Array<std::unique_ptr<Coarse>> coarse_;
};

}  // namespace spectral::detail
