#include "cluster.hpp"

#include <utility>

#include "passes.hpp"
#include "support/samples.hpp"
#include "whole.hpp"

namespace examples {
namespace {

/// Takes each kind of data to where it is labelled.
struct Dispatch {
  Job& job;
  Source& source;
  Format format;

  template <class Scalar>
  Outcome operator()(const Chunks<Scalar>& chunks) {
    if (has_model()) return label_with_model(job, chunks);
    if (!source.file || !allows_two_passes(job.settings)) return fit(chunks.rest());
    return fit_within_limit<Scalar>(job, chunks, [&] { return std::get<Chunks<Scalar>>(open()); });
  }

  Outcome operator()(SparseTable table) {
    return has_model() ? label_with_model(job, table) : fit(std::move(table));
  }

  Outcome operator()(Network network) {
    if (has_model()) throw UsageError("a model labels points, and the input is a graph");
    return fit(std::move(network));
  }

  Outcome operator()() {
    if (format != Format::image) {
      if (!job.settings.output.segments.empty()) throw UsageError("--segments needs an image");
      return std::visit(*this, open());
    }
    if (has_model()) throw UsageError("a model labels points, and the input is an image");
    return fit(decode_image({source.name, source.start(static_cast<std::size_t>(source.size()))}));
  }

  template <class Data>
  Outcome fit(Data&& data) {
    std::string().swap(source.bytes);  // What came through a pipe makes room for the fit.
    return fit_whole(job, std::forward<Data>(data));
  }

  [[nodiscard]] bool has_model() const { return !job.settings.input.model.empty(); }
  [[nodiscard]] OpenDataset open() const {
    return open_dataset(source, format, job.settings.input.layout);
  }
};

Outcome label_source(Job& job, Source& source) {
  const InputSettings& input = job.settings.input;
  if (input.path.empty()) return fit_whole(job, Points<double>{.table = moons_and_cloud().data});
  const bool named = input.format != Format::automatic;
  return Dispatch{job, source, named ? input.format : guess_format(source, input.layout)}();
}

}  // namespace

Outcome cluster(const Settings& settings, const LabelSink& sink) {
  Job job(settings, sink);
  const std::string& path = settings.input.path;
  Source source = path.empty() ? Source{"Two moons and a cloud"} : job.open(path);
  try {
    Outcome outcome = label_source(job, source);
    if (!settings.output.embedding.empty() && outcome.embedding.columns == 1 &&
        outcome.clusters > 2) {
      job.note(
          "so many clusters are found without eigenvectors, so the embedding says nothing; "
          "name a --clusterer to get one");
    }
    outcome.name = source.name;
    outcome.input_notes = job.notes;
    return outcome;
  } catch (const std::invalid_argument& error) {
    source.fail(problem_in(error));
  }
}

}  // namespace examples
