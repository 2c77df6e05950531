#pragma once

// `fit_bipartite`: the usual pipeline, on the graph that joins each row to its columns (Dhillon,
// 2001).

#include "spectral/bipartite/co_clusterer.hpp"
#include "spectral/bipartite/graph.hpp"
#include "spectral/bipartite/table_solver.hpp"
#include "spectral/defaults/auto_laplacian.hpp"
#include "spectral/pipeline/precompiled.hpp"

namespace spectral {

/// The members of `Result` describe the rows. The rows and columns of one label are a co-cluster.
template <class Scalar>
struct BipartiteResult : Result<Scalar> {
  std::vector<int> column_labels{};
  std::vector<float> column_confidence{};
};

namespace detail {

/// The options for a table's rows, extended to its columns.
inline Options with_columns(Options options, Index rows, int most, Index size) {
  Run run(options);
  check_guidance(rows, most, run);
  if (!options.weights.empty()) {
    vertex_weights(sequence(rows), static_cast<int>(rows), run);  // checks them
    options.weights.resize(static_cast<std::size_t>(size), 1);
  }
  if (!options.known_labels.empty())
    options.known_labels.resize(static_cast<std::size_t>(size), -1);
  return options;
}

/// Where the table is like a network, defaults give way to those for tables. Rare words need the
/// full regularisation, or each small topic takes an eigenvector.
template <class Void = void>
Recipe for_table(Recipe recipe, const Graph& graph, int rows, int most, bool solver_named) {
  constexpr int most_by_profiles = 256;  // beyond, the default clusterer needs no eigenvectors
  const auto used = (graph.degrees().head(rows).array() > 0).count();
  if (!graph.facts().network || most > most_by_profiles || most > used) return recipe;
  if (recipe.laplacian.name == AutoLaplacian::name) {
    adopt(recipe, RegularizedLaplacian{});
    if (!solver_named) adopt(recipe, TableSolver<Void>{rows});
  }
  if (recipe.clusterer.name == CoClusterer::name) adopt(recipe, CoClusterer{rows});
  return recipe;
}

/// Moves the columns' part out of a result on the whole graph.
template <class Scalar>
BipartiteResult<Scalar> split_sides(Result<Scalar> whole, Index rows, const Array<int>& empty) {
  for (const int i : empty) Span<float>(whole.confidence)[i] = 0;
  if (!empty.empty()) {
    const auto empty_rows = std::lower_bound(empty.begin(), empty.end(), rows) - empty.begin();
    whole.report.notes.push_back(
        text(empty_rows, " rows and ", empty.size() - empty_rows,
             " columns are empty. Their labels mean nothing, and they have confidence 0."));
  }
  std::vector<int> labels(whole.labels.begin() + rows, whole.labels.end());
  std::vector<float> confidence(whole.confidence.begin() + rows, whole.confidence.end());
  for (const int label : labels) --Span<int>(whole.report.sizes)[label];
  whole.labels.resize(static_cast<std::size_t>(rows));
  whole.confidence.resize(whole.labels.size());
  whole.embedding.conservativeResize(rows, whole.embedding.cols());
  return {std::move(whole), std::move(labels), std::move(confidence)};
}

template <class Scalar>
BipartiteResult<Scalar> fit_table(const MatrixLines& table, const Recipe& recipe, bool solver_named,
                                  const ClusterCount& count, const Options& given) {
  if (table.rows == 0 || table.cols == 0) {
    fail("the table is ", table.rows, " x ", table.cols, "; it needs a row and a column");
  }
  const int rows = checked_count(table.rows);
  count.check(rows);
  const int size = checked_count(table.rows + table.cols);
  const Options options = with_columns(given, rows, count.most(rows), size);
  Run run(options);
  run.enter(Stage::graph);
  Graph graph = bipartite_graph(table, run);
  if (!options.weights.empty())
    graph.weigh_vertices(vertex_weights(sequence(size), size, run), run);
  Array<int> empty;
  for (int i = 0; i < size; ++i) {
    if (graph.row(i).size == 0) empty.push_back(i);
  }
  const Growth growth(graph);
  graph.set_facts({.dimension = growth.dimension(), .network = growth.is_network()});
  run.report().kernel = "given";
  run.report().graph = "bipartite";
  const Recipe steps = for_table(recipe, graph, rows, count.most(rows), solver_named);
  return split_sides(
      finish_fit<Scalar>({std::move(graph), nullptr, sequence(size), {}, steps, count, run}, steps,
                         count, run),
      rows, empty);
}

}  // namespace detail
}  // namespace spectral
