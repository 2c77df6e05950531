#include "whole.hpp"

#include "support/draw/segments.hpp"
#include "support/views.hpp"

namespace examples {
namespace {

void refuse_geometry(const Settings& settings) {
  if (settings.policies.names_geometry() || settings.input.metric != Metric::euclidean ||
      settings.input.standardize || !settings.output.model.empty()) {
    throw UsageError(
        "the input is already a graph, so flags about distances and models do not apply");
  }
}

// Weights add up, as those of repeated edges do. Distances and similarities keep their scale.
template <class Scalar>
void symmetrize(Table<Scalar>& table, Holds holds) {
  if (table.rows != table.columns) return;  // The library says what is wrong.
  const Scalar share = holds == Holds::affinity ? Scalar{1} : Scalar{0.5};
  for (std::size_t i = 0; i < table.rows; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      table(i, j) = table(j, i) = (share * table(i, j)) + (share * table(j, i));
    }
  }
}

template <class Scalar>
Outcome fit_data(const Job& job, const spectral::Data<Scalar>& data) {
  return job.settings.output.model.empty()
             ? job.outcome_of(job.pipeline.fit(data, job.count, job.options))
             : job.outcome_of(job.pipeline.fit_model(data, job.count, job.options));
}

template <class Matrix>
Outcome fit_graph(const Job& job, const Matrix& weights) {
  refuse_geometry(job.settings);
  Outcome outcome = job.outcome_of(job.pipeline.fit_affinity(weights, job.count, job.options));
  outcome.size = count_of(outcome.points, "vertex", "vertices");
  return outcome;
}

// Points, or rows and columns together.
template <class Matrix>
Outcome fit_rows(const Job& job, const Matrix& matrix, const std::vector<std::string>& names) {
  if (job.settings.input.symmetrize) throw UsageError("--symmetrize needs a square --matrix");
  const auto rows = static_cast<std::size_t>(matrix.rows());
  const auto columns = static_cast<std::size_t>(matrix.cols());
  if (job.settings.input.layout.holds != Holds::bipartite) {
    Outcome outcome = fit_data(job, job.measured(matrix));
    outcome.size = size_of_points(rows, columns);
    return outcome;
  }
  refuse_geometry(job.settings);
  auto both = job.pipeline.fit_bipartite(matrix, job.count, job.options);
  Outcome outcome = job.outcome_of(both);
  outcome.size = count_of(rows, "row") + " and " + count_of(columns, "column");
  outcome.columns = {.ids = names,
                     .labels = std::move(both.column_labels),
                     .confidence = std::move(both.column_confidence)};
  return outcome;
}

template <class Scalar>
Outcome fit_square(const Job& job, Table<Scalar>& table) {
  const Holds holds = job.settings.input.layout.holds;
  if (job.settings.input.symmetrize) symmetrize(table, holds);
  if (holds == Holds::affinity) return fit_graph(job, view(table));
  Outcome outcome = fit_data(job, holds == Holds::distances ? spectral::distances(view(table))
                                                            : spectral::similarities(view(table)));
  outcome.size = count_of(table.rows, "point");
  return outcome;
}

}  // namespace

template <class Scalar>
Outcome fit_whole(Job& job, Points<Scalar> points) {
  const Layout& layout = job.settings.input.layout;
  job.options.weights = std::move(points.weights);
  job.options.known_labels = std::move(points.known);
  job.read_guidance(points.table.rows, points.ids);
  Outcome outcome = layout.is_square() ? fit_square(job, points.table)
                                       : fit_rows(job, view(points.table), points.names);
  if (!job.settings.output.plot.empty() && layout.holds_points() && points.table.columns == 2) {
    outcome.scatter = scatter_of_plane(view(points.table), points.names);
  }
  outcome.rows.ids = std::move(points.ids);
  return outcome;
}

template Outcome fit_whole(Job& job, Points<float> points);
template Outcome fit_whole(Job& job, Points<double> points);

Outcome fit_whole(Job& job, Network network) {
  const InputSettings& input = job.settings.input;
  if (input.layout.holds > Holds::affinity) {
    throw UsageError(
        "the input is already a graph; distances and similarities need a dense matrix");
  }
  if (input.symmetrize) network.directed = false;
  job.read_guidance(static_cast<std::size_t>(network.vertices), network.names);
  try {
    Outcome outcome = fit_graph(job, weight_matrix(network));
    outcome.rows.ids = std::move(network.names);
    return outcome;
  } catch (const std::invalid_argument& error) {
    if (!network.directed) throw;
    throw std::invalid_argument(join(error.what(), "\nFor a directed graph, pass --symmetrize; ",
                                     "for a point per row, --matrix points."));
  }
}

Outcome fit_whole(Job& job, SparseTable table) {
  if (job.settings.input.standardize || job.settings.input.metric == Metric::manhattan) {
    throw UsageError("--standardize and --metric manhattan need a dense table");
  }
  job.read_guidance(static_cast<std::size_t>(table.rows), table.ids);
  const auto matrix = sparse_matrix(table.rows, table.columns, std::exchange(table.entries, {}));
  Outcome outcome = fit_rows(job, matrix, table.names);
  outcome.rows.ids = std::move(table.ids);
  return outcome;
}

Outcome fit_whole(Job& job, const Image& image) {
  const Settings& settings = job.settings;
  if (settings.input.layout.chooses_columns() || !settings.input.layout.holds_points()) {
    throw UsageError("flags about columns and matrices do not apply to an image");
  }
  PolicySettings policies = settings.policies;
  if (policies.graph == GraphName::automatic && policies.neighbors.empty()) {
    policies.graph = GraphName::grid;
    policies.grid = {image.width, image.height};
    job.pipeline = choose_pipeline(policies);
  }
  const auto& [rows, columns, values] = image.pixels;
  Outcome outcome =
      fit_whole(job, Points<float>{.table = {rows, columns, {values.begin(), values.end()}}});
  outcome.size = join(image.width, " x ", image.height, " pixels");
  if (!settings.output.segments.empty()) {
    outcome.segments = encode_png(draw_segments(image, outcome.rows.labels));
  }
  return outcome;
}

}  // namespace examples
