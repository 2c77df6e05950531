#include "cluster.hpp"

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
  if (input.holds == Holds::distances) return spectral::distances(view(table));
  if (input.metric == Metric::cosine) return spectral::cosine(view(table));
  if (input.metric == Metric::manhattan) return spectral::manhattan(view(table));
  return spectral::euclidean(view(table));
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
  Outcome operator()(Points<Scalar>& points) {
    const InputSettings& input = settings_.input;
    if (input.symmetrize) throw UsageError("--symmetrize needs a sparse matrix");
    options_.weights = std::move(points.weights);
    const Table<Scalar>& table = points.table;
    if (input.holds == Holds::affinity) {
      refuse_geometry();
      return outcome_of(pipeline_.fit_affinity(view(table), count_, options_),
                        count_of(table.rows, "vertex", "vertices"));
    }

    auto result = pipeline_.fit(measured(table, input), count_, options_);
    std::string size = count_of(table.rows, "point");
    if (input.holds == Holds::distances) return outcome_of(std::move(result), size);
    size += " in " + count_of(table.columns, "dimension");
    return outcome_of(std::move(result), size, table.columns == 2 ? &points : nullptr);
  }

  Outcome operator()(Network& network) {
    refuse_geometry();
    if (settings_.input.symmetrize) network.directed = false;
    Outcome outcome = outcome_of(pipeline_.fit_affinity(weight_matrix(network), count_, options_),
                                 count_of(network.vertices, "vertex", "vertices"));
    outcome.vertex_names = std::move(network.names);
    return outcome;
  }

 private:
  void refuse_geometry() const {
    if (settings_.policies.kernel != KernelName::automatic ||
        settings_.policies.graph != GraphName::automatic || !settings_.policies.neighbors.empty() ||
        settings_.input.metric != Metric::euclidean || settings_.input.holds == Holds::distances) {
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
    return {.size = size,
            .labels = std::move(result.labels),
            .confidence = std::move(result.confidence),
            .clusters = result.clusters,
            .eigenvalues = {result.eigenvalues.begin(), result.eigenvalues.end()},
            .report = std::move(result.report),
            .scatter = std::move(scatter)};
  }

  const Settings& settings_;
  AnyPipeline pipeline_;
  spectral::ClusterCount count_;
  spectral::Options options_;
  ProgressBar bar_;
};

// The file's bytes are freed on return, before the fit needs the memory.
std::pair<std::string, Dataset> load(const InputSettings& input) {
  if (input.path.empty()) {
    return {"Two moons and a cloud", Points<double>{.table = moons_and_cloud().data}};
  }
  const Source source = read_source(input.path);
  return {source.name, read_dataset(source, input.format, input.layout)};
}

}  // namespace

Outcome cluster(const Settings& settings) {
  Job job(settings);
  auto [name, data] = load(settings.input);
  try {
    Outcome outcome = std::visit(job, data);
    outcome.name = name;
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
