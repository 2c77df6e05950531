#pragma once

// The first half of a fit: from data or an affinity to eigenpairs.

#include "spectral/pipeline/decompose.hpp"
#include "spectral/pipeline/spacing.hpp"
#include "spectral/pipeline/vertices.hpp"
#include "spectral/space/near_copies.hpp"

namespace spectral::detail {

/// NME-SC's measure of a neighbour count: the widest eigengap in range, per neighbour.
inline double gap_per_neighbor(const Embedded& embedded, const ClusterCount& count, int neighbors) {
  const Eigenpairs& pairs = embedded.pairs;
  double gap = 0;
  for (int k = count.least(embedded.most_clusters);
       k <= embedded.most_clusters && k < pairs.values.size(); ++k) {
    gap = std::max(gap, pairs.values[k] - pairs.values[k - 1]);
  }
  return gap / pairs.bound / neighbors;
}

/// The vertices' coordinates, if the default clusterer can use them to place borders.
template <class Scalar>
RowMatrix<double> coordinates_for(const Embedded& embedded, const Data<Scalar>& data,
                                  const Source& source, const Recipe& recipe, Run& run) {
  const bool defaults = !recipe.clusterer.label && recipe.default_affinity();
  if (!defaults || data.scaling.value_or(Scaling::none) == Scaling::none ||
      embedded.dimension > most_low_dimension) {
    return {};
  }
  const auto& space = dynamic_cast<const PointSpace<Scalar>&>(*source.space);
  if (space.points().cols > Mixture::most_columns || space.size() != embedded.graph.size()) {
    return {};
  }
  RowMatrix<double> coordinates = allocate<double>(space.points().cols, space.size());
  run.parallel_for(space.size(), grain_for(coordinates.rows()), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for (Index j = 0; j < coordinates.rows(); ++j) coordinates(j, i) = space.point(i)[j];
    }
  });
  return coordinates;
}

/// The source's vertices. The defaults first merge near copies, if those are too few to be a
/// cluster.
inline std::unique_ptr<const Vertices> vertices_of(Source& source, const Recipe& recipe,
                                                   const ClusterCount& count, Run& run) {
  auto vertices = std::make_unique<const Vertices>(source, recipe, run);
  const int n = source.space->size();
  const auto tiny = static_cast<int>(tiny_share * n / count.most(n));
  if (!recipe.default_affinity() || recipe.graph.neighbors.named() || !source.space->measurable() ||
      tiny < 2) {
    return vertices;
  }
  std::optional<Source> merged =
      without_near_copies(source, vertices->geometry().nearest(AutoKernel::neighbors), tiny, run);
  if (!merged) return vertices;
  vertices.reset();
  source = std::move(*merged);
  run.report() = {};
  return std::make_unique<const Vertices>(source, recipe, run);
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
  Source source = data.open(spacing != nullptr, run);
  const std::unique_ptr<const Vertices> vertices = vertices_of(source, recipe, count, run);
  Geometry& geometry = vertices->geometry();
  geometry.clusters = count.fixed();

  Embedded best;
  double best_score = -1;
  const Index trials = std::max<Index>(1, vertices->trials().size());
  for (Index trial = 0; trial < trials; ++trial) {
    if (!vertices->trials().empty()) geometry.trial_neighbors = vertices->trials()[trial];
    Embedded embedded(vertices->graph(), vertices->of_row(), vertices->first_copy());
    if (trial + 1 == trials) {
      if (spacing != nullptr) *spacing = spacing_of(source, vertices->of_row(), geometry);
      geometry.forget_neighbors();
    }
    decompose(embedded, &geometry.space(), recipe, count, run);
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
  if (!options.weights.empty()) {
    embedded.graph.weigh_vertices(
        vertex_weights(embedded.vertex_of_row, embedded.graph.size(), run), run);
  }
  run.report().kernel = run.report().graph = "given";
  decompose(embedded, nullptr, recipe, count, run);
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
