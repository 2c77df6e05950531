#pragma once

// The first half of a fit: from data or an affinity to eigenpairs.

#include "spectral/count/cluster_count.hpp"
#include "spectral/eigen/solve.hpp"
#include "spectral/pipeline/spacing.hpp"
#include "spectral/pipeline/strays.hpp"
#include "spectral/pipeline/vertices.hpp"

namespace spectral::detail {

/// A solution without the strays, and the way back from its vertices to the caller's rows.
struct Embedded : Solution {
  Embedded() = default;
  Embedded(Graph weights, Array<int> vertices, Array<int> copies)
      : Solution{.graph = std::move(weights)},
        vertex_of_row(std::move(vertices)),
        first_copy(std::move(copies)) {}

  Array<int> vertex_of_row{};  ///< A stray row has its host.
  Array<int> first_copy{};     ///< As in `Vertices`.
  Array<int> stray_rows{};
  Array<std::pair<int, double>> stray_degrees{};  ///< Each stray vertex's host and degree.
  Components components{};
  int distinct = 0;       ///< The most clusters that the vertices can fill.
  int most_clusters = 0;  ///< The most that the eigenpairs were solved for.
  Report report{};
};

/// Keeps the first `kept` components, and sends the rows of the others to their hosts.
inline void set_strays_aside(Embedded& embedded, int kept, const Array<int>& hosts, Run& run) {
  const Array<int>& component_of = embedded.components.of;
  Array<int> staying;
  Array<int> target(component_of.size());
  for (int i = 0; i < target.size(); ++i) {
    target[i] = static_cast<int>(staying.size());
    if (component_of[i] < kept) staying.push_back(i);
  }
  for (int i = 0; i < target.size(); ++i) {
    if (component_of[i] < kept) continue;
    target[i] = target[hosts[component_of[i]]];
    embedded.stray_degrees.push_back({target[i], embedded.graph.degrees()[i]});
  }
  for (int row = 0; row < embedded.vertex_of_row.size(); ++row) {
    int& vertex = embedded.vertex_of_row[row];
    if (component_of[vertex] >= kept) embedded.stray_rows.push_back(row);
    vertex = target[vertex];
  }
  for (Index i = 0; i < staying.size(); ++i) {
    embedded.components.of[i] = component_of[staying[i]];
    if (!embedded.first_copy.empty())
      embedded.first_copy[i] = target[embedded.first_copy[staying[i]]];
  }
  embedded.components.of.resize(staying.size());
  embedded.components.sizes.resize(kept);
  if (!embedded.first_copy.empty()) embedded.first_copy.resize(staying.size());
  embedded.graph = embedded.graph.restricted_to(staying, run);
}

inline int count_distinct(const Embedded& embedded) {
  int distinct = embedded.graph.size();
  for (int i = 0; i < embedded.first_copy.size(); ++i)
    distinct -= embedded.first_copy[i] != i ? 1 : 0;
  return distinct;
}

/// Fills in the rest, given the graph and its numbering. `space` is null for a given affinity.
inline void solve(Embedded& embedded, const Space* space, const Recipe& recipe,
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
  Eigenpairs& pairs = embedded.pairs = lowest_eigenpairs(graph, components, embedded.pencil.shift,
                                                         embedded.pencil.mass, wanted, spare, run);
  if (surplus) {  // the components set aside repeat the last eigenvalue
    pairs.values.conservativeResize(most + 1);
    pairs.values[most] = pairs.values[most - 1];
    pairs.nullity = eligible;
  }
}

/// NME-SC's measure of a neighbour count: the widest eigengap in range, per neighbour.
inline double gap_per_neighbor(const Embedded& embedded, const ClusterCount& count, int neighbors) {
  const Eigenpairs& pairs = embedded.pairs;
  double gap = 0;
  for (int k = count.least(embedded.most_clusters);
       k <= embedded.most_clusters && k < pairs.values.size(); ++k)
    gap = std::max(gap, pairs.values[k] - pairs.values[k - 1]);
  return gap / pairs.bound / neighbors;
}

/// The vertices' coordinates, if the default clusterer can use them to place borders.
template <class Scalar>
RowMatrix<double> coordinates_for(const Embedded& embedded, const Data<Scalar>& data,
                                  const Source& source, const Recipe& recipe, Run& run) {
  const bool defaults = !recipe.clusterer.label && recipe.graph.name == AutoGraph::name &&
                        !recipe.kernel.choice.named;
  if (!defaults || data.scaling.value_or(Scaling::none) == Scaling::none ||
      embedded.dimension > most_low_dimension)
    return {};
  const auto& space = dynamic_cast<const PointSpace<Scalar>&>(*source.space);
  if (space.points().cols > Mixture::most_columns || space.size() != embedded.graph.size())
    return {};
  RowMatrix<double> coordinates = allocate<double>(space.points().cols, space.size());
  run.parallel_for(space.size(), grain_for(coordinates.rows()), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for (Index j = 0; j < coordinates.rows(); ++j) coordinates(j, i) = space.point(i)[j];
    }
  });
  return coordinates;
}

/// `spacing`, if given, receives what a model needs to know of the points.
template <class Scalar>
Embedded embed_points(const Data<Scalar>& data, const Recipe& recipe, const ClusterCount& count,
                      const Options& options, Spacing* spacing) {
  Run run(options);
  count.check(checked_count(data.rows));
  run.require_memory(256.0 * static_cast<double>(data.rows),
                     text("a fit of ", data.rows, " points"),
                     "fit a sample with fit_model and predict the rest");
  run.enter(Stage::search);
  const Source source = data.open(spacing != nullptr, run);
  const Vertices vertices(source, recipe, run);
  Geometry& geometry = vertices.geometry();
  geometry.clusters = count.fixed();

  Embedded best;
  double best_score = -1;
  const Index trials = std::max<Index>(1, vertices.trials().size());
  for (Index trial = 0; trial < trials; ++trial) {
    if (!vertices.trials().empty()) geometry.trial_neighbors = vertices.trials()[trial];
    Embedded embedded(vertices.graph(), vertices.of_row(), vertices.first_copy());
    if (trial + 1 == trials) {
      if (spacing != nullptr) *spacing = spacing_of(source, vertices.of_row(), geometry);
      geometry.forget_neighbors();
    }
    solve(embedded, &geometry.space(), recipe, count, run);
    embedded.report = run.report();
    const double score =
        gap_per_neighbor(embedded, count, std::max(1, geometry.trial_neighbors.value_or(1)));
    if (score <= best_score) continue;
    best_score = score;
    best = std::move(embedded);
  }
  best.coordinates = coordinates_for(best, data, source, recipe, run);
  run.finish();
  best.report.seconds = run.report().seconds;
  return best;
}

/// A template only so that it can be precompiled.
template <class Scalar>
Embedded embed_affinity(const MatrixLines& affinity, const Recipe& recipe,
                        const ClusterCount& count, const Options& options) {
  Run run(options);
  if (affinity.rows == affinity.cols) count.check(checked_count(affinity.rows));
  run.enter(Stage::graph);
  Graph graph = graph_from_matrix(affinity, run);
  Embedded embedded(std::move(graph), sequence(affinity.rows), {});
  if (!options.weights.empty())
    embedded.graph.weigh_vertices(
        vertex_weights(embedded.vertex_of_row, embedded.graph.size(), run), run);
  run.report().kernel = run.report().graph = "given";
  solve(embedded, nullptr, recipe, count, run);
  run.finish();
  embedded.report = run.report();
  return embedded;
}

template <class Scalar>
Eigen::SparseMatrix<Scalar> affinity_of(const Data<Scalar>& data, const Recipe& recipe,
                                        const Options& options) {
  Run run(options);
  checked_count(data.rows);
  run.enter(Stage::search);
  const Source source = data.open(false, run);
  Eigen::SparseMatrix<Scalar> affinity = Vertices(source, recipe, run).affinity<Scalar>();
  run.finish();
  return affinity;
}

}  // namespace spectral::detail
