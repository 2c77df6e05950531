#pragma once

// From a graph to eigenpairs: components, strays, pencil and solve.

#include "spectral/count/cluster_count.hpp"
#include "spectral/eigen/solve.hpp"
#include "spectral/pipeline/recipe.hpp"
#include "spectral/pipeline/strays.hpp"

namespace spectral::detail {

inline int count_distinct(const Embedded& embedded) {
  int distinct = embedded.graph.size();
  for (int i = 0; i < embedded.first_copy.size(); ++i) {
    distinct -= embedded.first_copy[i] != i ? 1 : 0;
  }
  return distinct;
}

/// Fills in the rest, given the graph and its numbering. `space` is null for a given affinity.
inline void decompose(Embedded& embedded, const Space* space, const Recipe& recipe,
                      const ClusterCount& count, Run& run) {
  run.enter(Stage::solve);
  const Graph& graph = embedded.graph;
  Components& components = embedded.components = find_components(graph, run);
  const auto pencil = [&] {
    if (recipe.laplacian.pencil) return checked(recipe.laplacian.pencil(graph), graph);
    return checked(AutoLaplacian::pencil(graph, space == nullptr), graph);
  };
  embedded.pencil = pencil();
  Report& report = run.report();
  report.laplacian = recipe.laplacian.name;
  report.components = components.count();
  report.edges = graph.count_edges(run);

  const int most = count.most(count_distinct(embedded));
  const int eligible =
      embedded.pencil.without_strays ? sizable_components(components, most) : components.count();
  const bool surplus =
      eligible > most && (embedded.pencil.shift == 0 || embedded.pencil.without_strays);
  const int kept = with_room_for(most, surplus ? most : eligible, components, embedded.first_copy);
  if (kept < components.count()) {
    const bool measurable = space != nullptr && space->measurable();
    set_strays_aside(embedded, kept,
                     measurable ? nearest_hosts(components, kept, *space, run)
                                : hub_hosts(components, kept, graph, surplus),
                     run);
    embedded.pencil = pencil();
  }
  report.strays = static_cast<int>(embedded.stray_rows.size());
  if (embedded.pencil.shift > 0) report.regularization = embedded.pencil.shift;
  embedded.distinct = count_distinct(embedded);
  embedded.most_clusters = most;
  if (report.dimension == 0) report.dimension = Growth(graph).dimension();
  embedded.dimension = report.dimension;

  // A rule must see the eigenvalue after its last candidate.
  const int wanted = std::min(graph.size(), most + (count.is_rule() && !surplus ? 1 : 0));
  const bool spares_help = !recipe.clusterer.label && most > components.count();
  const int spare =
      surplus ? 0 : std::max(1, spares_help ? useful_eigenpairs(embedded, most) - wanted : 0);
  Eigenpairs& pairs = embedded.pairs;
  const auto solve = [&](int firm) {
    pairs = {};
    pairs = lowest_eigenpairs(graph, components, embedded.pencil.shift, embedded.pencil.mass,
                              wanted, firm, spare, run);
  };
  solve(surplus ? wanted : count.firm(wanted));
  if (pairs.firm < most && count.choose(embedded, most, run) > pairs.firm) solve(wanted);
  if (surplus) {  // the components set aside repeat the last eigenvalue
    pairs.values.conservativeResize(most + 1);
    pairs.values[most] = pairs.values[most - 1];
    pairs.nullity = eligible;
  }
}

}  // namespace spectral::detail
