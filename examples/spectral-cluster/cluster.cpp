#include "cluster.hpp"

#include <iostream>
#include <utility>

#include "choices.hpp"
#include "progress_bar.hpp"
#include "scatter.hpp"
#include "support/samples.hpp"
#include "support/text.hpp"
#include "support/views.hpp"

namespace examples {
namespace {

template <class Scalar>
spectral::Data<Scalar> measured(const Table<Scalar>& table, const InputSettings& input) {
  if (input.layout.holds == Holds::distances) return spectral::distances(view(table));
  if (input.metric == Metric::cosine) return spectral::cosine(view(table));
  if (input.metric == Metric::manhattan) return spectral::manhattan(view(table));
  return spectral::euclidean(view(table));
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

class Job {
 public:
  explicit Job(const Settings& settings)
      : settings_(settings),
        pipeline_(choose_pipeline(settings.policies)),
        count_(choose_count(settings.run)),
        options_(choose_options(settings.run)),
        bar_(!settings.output.quiet) {
    options_.progress = [this](spectral::Progress progress) {
      bar_.show(name(progress.stage), progress.fraction);
      return true;
    };
  }

  template <class Scalar>
  Outcome operator()(Chunks<Scalar>& chunks) {
    Points<Scalar> points = chunks.rest();
    Outcome outcome = fit(points);
    outcome.rows.ids = std::move(points.ids);
    return outcome;
  }

  Outcome operator()(SparseTable&) { throw UsageError("a sparse matrix must be square"); }

  template <class Scalar>
  Outcome fit(Points<Scalar>& points) {
    const InputSettings& input = settings_.input;
    if (input.symmetrize) {
      if (!input.layout.is_square()) throw UsageError("--symmetrize needs a square --matrix");
      symmetrize(points.table, input.layout.holds);
    }
    options_.weights = std::move(points.weights);
    const Table<Scalar>& table = points.table;
    if (input.layout.holds == Holds::affinity) {
      refuse_geometry();
      return outcome_of(pipeline_.fit_affinity(view(table), count_, options_),
                        count_of(table.rows, "vertex", "vertices"));
    }

    auto result = pipeline_.fit(measured(table, input), count_, options_);
    std::string size = count_of(table.rows, "point");
    if (input.layout.holds == Holds::distances) return outcome_of(std::move(result), size);
    size += " in " + count_of(table.columns, "dimension");
    return outcome_of(std::move(result), size, table.columns == 2 ? &points : nullptr);
  }

  Outcome operator()(Network& network) {
    refuse_geometry();
    if (settings_.input.symmetrize) network.directed = false;
    Outcome outcome = outcome_of(pipeline_.fit_affinity(weight_matrix(network), count_, options_),
                                 count_of(network.vertices, "vertex", "vertices"));
    outcome.rows.ids = std::move(network.names);
    return outcome;
  }

 private:
  void refuse_geometry() const {
    if (settings_.policies.kernel != KernelName::automatic ||
        settings_.policies.graph != GraphName::automatic || !settings_.policies.neighbors.empty() ||
        settings_.input.metric != Metric::euclidean ||
        settings_.input.layout.holds == Holds::distances) {
      throw UsageError("the input is already a graph, so flags about distances do not apply");
    }
  }

  template <class Scalar>
  Outcome outcome_of(spectral::Result<Scalar> result, const std::string& size,
                     const Points<Scalar>* plane = nullptr) const {
    Scatter scatter;
    if (!settings_.output.plot.empty()) {
      scatter = plane ? scatter_of_plane(*plane) : scatter_of_embedding(result);
    }
    Table<float> embedding;
    if (!settings_.output.embedding.empty()) {
      const auto& rows = result.embedding;
      embedding = {static_cast<std::size_t>(rows.rows()),
                   static_cast<std::size_t>(rows.cols()),
                   {rows.data(), rows.data() + rows.size()}};
    }
    return {
        .size = size,
        .rows = {.labels = std::move(result.labels), .confidence = std::move(result.confidence)},
        .clusters = result.clusters,
        .eigenvalues = {result.eigenvalues.begin(), result.eigenvalues.end()},
        .report = std::move(result.report),
        .embedding = std::move(embedding),
        .scatter = std::move(scatter)};
  }

  const Settings& settings_;
  AnyPipeline pipeline_;
  spectral::ClusterCount count_;
  spectral::Options options_;
  ProgressBar bar_;
};

Chunks<double> sample() {
  return {2, [](std::size_t) { return Points<double>{.table = moons_and_cloud().data}; }};
}

}  // namespace

Outcome cluster(const Settings& settings) {
  Job job(settings);
  const InputSettings& input = settings.input;
  Source source = input.path.empty() ? Source{"Two moons and a cloud"} : open_source(input.path);
  std::vector<std::string> notes;
  source.note = [&](const std::string& note) {
    if (std::ranges::find(notes, note) != notes.end()) return;
    notes.push_back(note);
    if (!settings.output.quiet) std::cerr << "note: " << note << '\n';
  };
  OpenDataset data =
      input.path.empty() ? sample() : open_dataset(source, input.format, input.layout);
  const std::string& name = source.name;
  try {
    Outcome outcome = std::visit(job, data);
    outcome.name = name;
    outcome.input_notes = notes;
    return outcome;
  } catch (const std::invalid_argument& error) {
    std::string_view problem = error.what();
    if (problem.starts_with("spectral: ")) problem.remove_prefix(problem.find(' ') + 1);
    const auto* network = std::get_if<Network>(&data);
    const bool directed = network != nullptr && network->directed;
    throw std::runtime_error(
        join(name, ": ", problem, directed ? "\nFor a directed graph, pass --symmetrize." : ""));
  }
}

}  // namespace examples
