#pragma once

// A fit from end to end: input, vertices, graph, pencil, eigenpairs, labels.

#include "spectral/count/eigengap.hpp"
#include "spectral/model/spacing.hpp"
#include "spectral/pipeline/label.hpp"
#include "spectral/pipeline/vertices.hpp"
#include "spectral/space/precompiled.hpp"

namespace spectral::detail {

/// NME-SC's measure of a neighbour count: the widest eigengap in range, per neighbour.
inline double gap_per_neighbor(const Decomposition& trial, const ClusterCount& count,
                               int neighbors) {
  const Eigenpairs& pairs = trial.solved().pairs;
  double gap = 0;
  for (int k = count.least(trial.most()); k <= trial.most() && k < pairs.values.size(); ++k) {
    gap = std::max(gap, pairs.values[k] - pairs.values[k - 1]);
  }
  return gap / pairs.bound / neighbors;
}

inline Decomposition decomposition_of(const Vertices& vertices, Graph graph, const Recipe& recipe,
                                      const ClusterCount& count, Run& run) {
  return {std::move(graph),
          vertices.space()->measurable() ? vertices.space() : nullptr,
          vertices.of_row(),
          vertices.first_copy(),
          recipe,
          count,
          run};
}

/// The best of a `Searched` rule's neighbour counts.
inline int best_trial(const Vertices& vertices, const Recipe& recipe, const ClusterCount& count,
                      Run& run) {
  std::pair<double, int> best{-1, 0};
  for (const int neighbors : vertices.trials()) {
    vertices.geometry().trial_neighbors = neighbors;
    Decomposition trial = decomposition_of(vertices, vertices.graph(), recipe, count, run);
    const int most = trial.most();
    trial.choose(count.is_rule() ? ClusterCount(Eigengap{1, most}) : ClusterCount::up_to(most),
                 recipe, run);
    const double score = gap_per_neighbor(trial, count, std::max(1, neighbors));
    if (score > best.first) best = {score, neighbors};
  }
  return best.second;
}

/// From data to a graph that is ready to solve. `spacing`, if given, receives what a model needs to
/// know of the points. Those are copied if a model or a spectrum will outlive the call.
template <class Scalar>
Decomposition decompose(const Data<Scalar>& data, const Recipe& recipe, const ClusterCount& count,
                        Spacing* spacing, Run& run) {
  count.check(checked_count(data.rows));
  check_guidance(data.rows, count.most(checked_count(data.rows)), run);
  run.require_memory(256.0 * static_cast<double>(data.rows),
                     text("a fit of ", data.rows, " points"),
                     "fit a sample with fit_model and predict the rest");
  run.enter(Stage::search);
  const Vertices vertices(data.open(spacing != nullptr || count.is_open(), run), recipe, count,
                          run);
  Geometry& geometry = vertices.geometry();
  if (!vertices.trials().empty())
    geometry.trial_neighbors = best_trial(vertices, recipe, count, run);
  Graph graph = vertices.graph();
  if (spacing != nullptr) *spacing = spacing_of(vertices.source(), vertices.of_row(), geometry);
  geometry.forget_neighbors();
  Decomposition decomposition = decomposition_of(vertices, std::move(graph), recipe, count, run);
  decomposition.empty_rows = vertices.source().empty_rows;
  return decomposition;
}

/// The same from an affinity. A template only so that it can be precompiled.
template <class = void>
Decomposition decompose(const MatrixLines& affinity, const Recipe& recipe,
                        const ClusterCount& count, Run& run) {
  if (affinity.rows == affinity.cols) count.check(checked_count(affinity.rows));
  run.enter(Stage::graph);
  Graph graph = graph_from_matrix(affinity, run);
  check_guidance(graph.size(), count.most(graph.size()), run);
  Array<int> rows = sequence(affinity.rows);
  if (!run.options().weights.empty()) {
    graph.weigh_vertices(vertex_weights(rows, graph.size(), run), run);
  }
  const Growth growth(graph);
  graph.set_facts({.dimension = growth.dimension(), .network = growth.is_network()});
  run.report().kernel = run.report().graph = "given";
  return {std::move(graph), nullptr, std::move(rows), {}, recipe, count, run};
}

/// The rest of a fit: k, the eigenpairs and the labels.
template <class Scalar>
Result<Scalar> finish_fit(Decomposition decomposition, const Recipe& recipe,
                          const ClusterCount& count, Run& run) {
  const ChosenCount chosen = decomposition.choose(count, recipe, run);
  return labeled<Scalar>(decomposition, count, chosen, recipe.clusterer, run);
}

template <class Scalar>
Eigen::SparseMatrix<Scalar> affinity_of(const Data<Scalar>& data, const Recipe& recipe,
                                        const Options& options) {
  Run run(options);
  checked_count(data.rows);
  run.enter(Stage::search);
  Eigen::SparseMatrix<Scalar> affinity =
      Vertices(data.open(false, run), recipe, recipe.count, run).affinity<Scalar>();
  run.finish();
  return affinity;
}

}  // namespace spectral::detail
