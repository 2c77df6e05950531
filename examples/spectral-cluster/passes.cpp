#include "passes.hpp"

#include <algorithm>
#include <optional>
#include <spectral/summary.hpp>
#include <type_traits>

#include "support/views.hpp"
#include "whole.hpp"

namespace examples {
namespace {

// A fit takes at least this for each row: its neighbours, edges and eigenvectors.
constexpr std::size_t fit_bytes_per_row = 400;
// More representatives slow both passes, and fewer cannot show the shape of a cluster.
constexpr int most_representatives = 40'000;
constexpr int fewest_representatives = 500;
constexpr std::uint64_t largest_chunk = std::uint64_t{1} << 25U;

// Calls `use` on each chunk, and returns the number of rows.
template <class Scalar>
std::size_t for_each_chunk(Job& job, const Chunks<Scalar>& chunks, const char* stage,
                           const std::function<void(Points<Scalar>&, spectral::Options)>& use) {
  constexpr std::size_t beside_each_row = 64;  // An id, a weight, a label and its text.
  const std::uint64_t bytes = std::min(largest_chunk, job.options.memory_limit / 16);
  const std::size_t most = 1 + (bytes / ((chunks.columns * sizeof(Scalar)) + beside_each_row));
  spectral::Options options = job.options;
  options.progress = {};

  std::size_t rows = 0;
  for (double share = 0; share < 1;) {
    job.bar.show(stage, share);
    Points<Scalar> chunk = chunks.next(most);
    if (chunk.table.rows == 0) break;
    share = chunk.share_read;
    try {
      use(chunk, options);
    } catch (const std::invalid_argument& error) {
      if (rows == 0) throw;
      throw std::invalid_argument(join("counting from row ", rows, ", ", problem_in(error)));
    }
    rows += chunk.table.rows;
  }
  return rows;
}

void pass_on(Job& job, spectral::Prediction&& prediction, std::vector<std::string> ids,
             Outcome& outcome) {
  std::vector<int>& sizes = outcome.report.sizes;
  for (const int label : prediction.labels) {
    if (label >= std::ssize(sizes)) sizes.resize(static_cast<std::size_t>(label) + 1);
    ++sizes[label];
  }
  outcome.distant += static_cast<std::size_t>(std::ranges::count(prediction.distant, true));
  job.bar.erase();  // The labels may go to the same terminal.
  job.sink({std::move(ids), std::move(prediction.labels), std::move(prediction.confidence)});
}

template <class Scalar, class Model>
void label_chunks(Job& job, const Model& model, const Chunks<Scalar>& chunks, const char* stage,
                  Outcome& outcome) {
  std::ranges::fill(outcome.report.sizes, 0);
  outcome.points = for_each_chunk<Scalar>(
      job, chunks, stage, [&](Points<Scalar>& chunk, const spectral::Options& options) {
    pass_on(job, model.assess(view(chunk.table), options), std::move(chunk.ids), outcome);
  });
  outcome.size = size_of_points(outcome.points, chunks.columns);
}

// The most that leave half of the limit to the chunks and the fit, or 0 if that is too few.
template <class Scalar>
int choose_capacity(std::uint64_t limit, std::size_t columns) {
  for (int capacity = most_representatives; capacity >= fewest_representatives;
       capacity -= capacity / 4) {
    const double bytes =
        spectral::Summary<Scalar>::bytes_for(capacity, static_cast<spectral::Index>(columns)) +
        (1.0 * capacity * fit_bytes_per_row);
    if (bytes <= 0.5 * static_cast<double>(limit)) return capacity;
  }
  return 0;
}

template <class Scalar>
Outcome fit_in_two_passes(Job& job, const Opener<Scalar>& open, int capacity) {
  spectral::Summary<Scalar> summary(capacity);
  std::vector<std::string> names;
  job.options.weights = {};
  for_each_chunk<Scalar>(job, open(), "pass 1",
                         [&](Points<Scalar>& chunk, spectral::Options options) {
    options.weights = std::move(chunk.weights);
    summary.add(job.measured(view(chunk.table)), options);
    names = std::move(chunk.names);
  });
  summary.compact(job.options);
  const auto model = job.pipeline.fit_model(summary, job.count, job.options);
  Outcome outcome = job.outcome_of(model);
  outcome.representatives = outcome.points;
  if (!job.settings.output.plot.empty() && summary.columns() == 2) {
    outcome.scatter = scatter_of_plane(summary.representatives(job.options).points, names);
  }
  label_chunks(job, model, open(), "pass 2", outcome);
  return outcome;
}

// Empty if floats cannot take the file: doubles take either kind, or say what is wrong with it.
template <class Scalar>
std::optional<spectral::Model<Scalar>> load_model(const Job& job, const Source& source) {
  std::istringstream held(source.bytes);
  try {
    return spectral::Model<Scalar>::load(source.file ? source.file->seekg(0) : held, {},
                                         job.options);
  } catch (const std::invalid_argument& error) {
    if (std::is_same_v<Scalar, double>) source.fail(problem_in(error));
    if (source.file) source.file->clear();
    return std::nullopt;
  }
}

}  // namespace

bool allows_two_passes(const Settings& settings) {
  const InputSettings& input = settings.input;
  return input.layout.holds_points() && input.layout.known.empty() && !input.symmetrize &&
         !input.standardize && input.metric != Metric::manhattan &&
         !settings.policies.names_geometry() && settings.guidance == GuidanceSettings{} &&
         settings.output.embedding.empty();
}

template <class Scalar>
Outcome fit_within_limit(Job& job, const Chunks<Scalar>& chunks, const Opener<Scalar>& open) {
  const std::uint64_t limit = job.options.memory_limit;
  const int capacity = choose_capacity<Scalar>(limit, chunks.columns);
  if (capacity == 0) return fit_whole(job, chunks.rest());  // The library says what it would take.
  try {
    const std::size_t row_bytes = chunks.columns * sizeof(Scalar);
    Points<Scalar> points = chunks.next(limit / ((2 * row_bytes) + fit_bytes_per_row));
    if (points.share_read == 1) {
      job.options.memory_limit -= points.table.rows * row_bytes;
      return fit_whole(job, std::move(points));
    }
  } catch (const spectral::MemoryLimitError&) {
    job.options.memory_limit = limit;
  }
  job.note(join("the rows need more than the memory limit of ", count_of(limit >> 20U, "MB", "MB"),
                ", so they are read in two passes: one to summarise them, one to label them"));
  return fit_in_two_passes(job, open, capacity);
}

template <class Scalar>
Outcome label_with_model(Job& job, const Chunks<Scalar>& chunks) {
  const Source source = job.open(job.settings.input.model);
  Outcome outcome;
  if (const auto model = load_model<Scalar>(job, source)) {
    label_chunks(job, *model, chunks, "label", outcome);
  } else if (const auto wider = load_model<double>(job, source)) {
    label_chunks(job, *wider, chunks, "label", outcome);
  }
  return outcome;
}

Outcome label_with_model(Job& job, const SparseTable& table) {
  const auto matrix = sparse_matrix(table.rows, table.columns, table.entries);
  Outcome outcome{.size = size_of_points(table.rows, table.columns)};
  if (const auto model = load_model<double>(job, job.open(job.settings.input.model))) {
    pass_on(job, model->assess(matrix, job.options), table.ids, outcome);
  }
  return outcome;
}

template Outcome fit_within_limit(Job& job, const Chunks<float>& chunks, const Opener<float>& open);
template Outcome fit_within_limit(Job& job, const Chunks<double>& chunks,
                                  const Opener<double>& open);
template Outcome label_with_model(Job& job, const Chunks<float>& chunks);
template Outcome label_with_model(Job& job, const Chunks<double>& chunks);

}  // namespace examples
