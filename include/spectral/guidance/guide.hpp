#pragma once

// `must_link`, `cannot_link` and `known_labels`, applied to the labels of any clusterer. Clusters
// are redrawn to suit the anchors, the anchors get labels that meet every tie, and those spread.

#include "spectral/guidance/guided.hpp"
#include "spectral/guidance/redraw.hpp"
#include "spectral/guidance/spread.hpp"

namespace spectral::detail {

class Guide {
 public:
  Guide(const Graph& graph, const Array<int>& vertex_of_row, const Array<int>& first_copy, Run& run)
      : graph_(graph),
        first_copy_(first_copy),
        run_(run),
        ties_(TieReader(run.options(), static_cast<int>(vertex_of_row.size())).ties()),
        pinned_(graph.size(), 0) {
    for (const int row : ties_.rows) {
      vertices_.push_back(original(vertex_of_row[row]));
      pinned_[vertices_.back()] = 1;
    }
  }

  Guided steer(Array<int>& labels, int clusters, int least, int most) const {
    int units = ties_.groups();
    for (int i = 0; i < graph_.size(); ++i) units += is_free(i) ? 1 : 0;
    if (units < least) fail_for_lack_of(units, least);
    most = std::min(most, units);

    Draft draft{clusters, labels, {}};
    for (const int vertex : vertices_) draft.wanted.push_back(labels[vertex]);
    Array<Array<Wish>> wishes = wishes_in(draft);
    const auto wishes_of = [&](int group) { return Span<const Wish>(wishes[group]); };
    const Feasible feasible = feasible_labels(ties_, least, clusters, most, wishes_of, run_);
    draft.clusters = std::max(clusters, feasible.clusters);
    redraw(draft, feasible.clusters, std::max(most, clusters), graph_, ties_, vertices_, run_);
    const int count = std::min(draft.clusters, most);
    if (count < draft.clusters) keep_first(count, draft);

    wishes = wishes_in(draft);
    Coloring coloring(ties_, count, wishes_of);
    Array<int> of_group = coloring.repair(true, run_) < 0 ? coloring.labels() : feasible.labels;
    spread(of_group, labels, draft);
    fill_empty(of_group, draft);
    labels = std::move(draft.labels);
    for (int i = 0; i < first_copy_.size(); ++i) labels[i] = labels[first_copy_[i]];

    Guided guided{count, ties_.rows, ties_.group_of, Array<int>(count, -1)};
    for (int& label : guided.labels) label = of_group[label];
    for (int group = 0; group < ties_.groups(); ++group) {
      if (ties_.known[group] >= 0) guided.known[of_group[group]] = ties_.known[group];
    }
    return guided;
  }

 private:
  [[nodiscard]] int original(int vertex) const {
    return first_copy_.empty() ? vertex : first_copy_[vertex];
  }
  [[nodiscard]] bool is_free(int vertex) const {
    return pinned_[vertex] == 0 && original(vertex) == vertex;
  }

  [[noreturn]] void fail_for_lack_of(int units, int clusters) const {
    const Span<const Edge> pairs(run_.options().must_link);
    fail(pairs.empty() ? "known_labels" : "must_link " + pair_list(pairs), " leave only ", units,
         " groups of distinct points, too few for ", clusters, " clusters");
  }

  static void keep_first(int count, Draft& draft) {
    for (Array<int>* labels : {&draft.labels, &draft.wanted}) {
      for (int& label : *labels) label = std::min(label, count - 1);
    }
    draft.clusters = count;
  }

  // An anchor wishes for the label that the draft gives it, and else for its neighbours'.
  [[nodiscard]] Array<Array<Wish>> wishes_in(const Draft& draft) const {
    const Groups members(ties_.group_of, ties_.groups());
    Array<Array<Wish>> wishes(ties_.groups());
    Array<float> worth(draft.clusters, 0.0F);
    for (int group = 0; group < ties_.groups(); ++group) {
      const auto add = [&](int label, double amount) {
        if (static_cast<float>(amount) <= 0) return;
        if (worth[label] == 0) wishes[group].push_back({0, label});
        worth[label] += static_cast<float>(amount);
      };
      for (const int anchor : members[group]) {
        const int vertex = vertices_[anchor];
        add(draft.wanted[anchor], 2);
        graph_.for_each_neighbor(vertex, [&](int j, double weight) {
          if (weight > 0) add(draft.labels[j], weight / graph_.degrees()[vertex]);
        });
      }
      for (Wish& wish : wishes[group]) wish.worth = std::exchange(worth[wish.label], 0.0F);
    }
    return wishes;
  }

  void spread(const Array<int>& of_group, const Array<int>& before, Draft& draft) const {
    Array<int> objectors;
    for (int a = 0; a < vertices_.size(); ++a) {
      if (draft.labels[vertices_[a]] != of_group[ties_.group_of[a]]) objectors.push_back(a);
    }
    const Index budget = std::clamp(4 * Index{graph_.size()} / (1 + objectors.size()),
                                    tuning::smallest_search, tuning::largest_search);
    Spreading spreading(graph_, draft.labels, draft.clusters, pinned_, run_);
    for (const int a : objectors) {
      const int label = of_group[ties_.group_of[a]];
      if (draft.labels[vertices_[a]] != label) spreading.claim(vertices_[a], label, budget);
    }
    spreading.smooth(before);
  }

  // An empty cluster takes a free vertex, or else a group, from one that has more. This can break
  // no tie.
  void fill_empty(Array<int>& of_group, Draft& draft) const {
    Array<int*> units;
    for (int i = 0; i < graph_.size(); ++i) {
      if (is_free(i)) units.push_back(&draft.labels[i]);
    }
    for (int& label : of_group) units.push_back(&label);
    Array<int> sizes(draft.clusters, 0);
    for (const int* label : units) ++sizes[*label];
    auto next = units.begin();
    for (int empty = 0; empty < draft.clusters; ++empty) {
      if (sizes[empty] > 0) continue;
      while (sizes[**next] < 2) ++next;
      --sizes[std::exchange(**next, empty)];
      ++sizes[empty];
    }
    for (Index a = vertices_.size() - 1; a >= 0; --a) {
      draft.labels[vertices_[a]] = of_group[ties_.group_of[a]];
    }
  }

  const Graph& graph_;
  const Array<int>& first_copy_;
  Run& run_;
  Ties ties_;
  Array<int> vertices_;  // of the anchors
  Array<std::uint8_t> pinned_;
};

/// Throws, before any costly step, if the options' ties are malformed or contradict each other.
template <class = void>
void check_guidance(Index rows, int most, Run& run) {
  if (!has_guidance(run.options())) return;
  check_known_labels(run.options(), most);
  static_cast<void>(TieReader(run.options(), static_cast<int>(rows)).ties());
}

/// Changes the vertices' `labels`, and their count within `least` and `most`, to meet the options'
/// ties. `first_copy` is as in `Decomposition`.
template <class = void>
Guided follow_guidance(Array<int>& labels, int clusters, int least, int most, const Graph& graph,
                       const Array<int>& vertex_of_row, const Array<int>& first_copy, Run& run) {
  if (!has_guidance(run.options())) return {clusters, {}, {}, Array<int>(clusters, -1)};
  return Guide(graph, vertex_of_row, first_copy, run).steer(labels, clusters, least, most);
}

}  // namespace spectral::detail
