// Who spoke when: speaker embeddings in time order go in, the speaker count and turns come out.
//   diarization [EMBEDDINGS [SECONDS_PER_SEGMENT [SPEAKERS]]]

#include <cmath>
#include <print>
#include <spectral/spectral.hpp>

#include "support/arguments.hpp"
#include "support/check.hpp"
#include "support/read/formats.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"

using namespace examples;

namespace {

// Embeddings of one voice are on average within this cosine distance, 1 - cos. It belongs to the
// embedding model: this is for x-vectors after VBx's projection.
constexpr double same_voice = 0.8;

// The default graph is sparse, so a day of speech needs no n x n matrix.
template <class Scalar>
std::vector<int> diarize(const Table<Scalar>& embeddings, std::optional<int> speakers = {}) {
  spectral::ClusterCount count =
      spectral::AutoK{.min = 1, .max = 10, .same_within = std::sqrt(2 * same_voice)};
  if (speakers) count = *speakers;
  return spectral::SpectralClustering{}.fit(spectral::cosine(view(embeddings)), count).labels;
}

void print_turns(const std::vector<int>& speakers, double seconds_per_segment) {
  std::println("# {}\nstart,end,speaker", count_of(std::ranges::max(speakers) + 1, "speaker"));
  for (int start = 0, end = 0; start < std::ssize(speakers); start = end) {
    while (end < std::ssize(speakers) && speakers[end] == speakers[start]) ++end;
    std::println("{:.2f},{:.2f},{}", start * seconds_per_segment, end * seconds_per_segment,
                 speakers[start]);
  }
}

void diarize_samples() {
  for (const auto& [speakers, segments] : {std::pair{1, 1}, {1, 100}, {2, 20}, {7, 50'000}}) {
    const auto meeting = conversation(speakers, segments);
    expect(diarize(meeting.data) == meeting.truth,
           join("each of ", segments, " segments gets its speaker"));
  }
  print_turns(diarize(conversation(3, 60).data), 1.5);
}

}  // namespace

int main(int argc, char** argv) try {
  const Arguments arguments(argc, argv, 3);
  if (arguments.empty()) {
    diarize_samples();
    return 0;
  }
  const double seconds_per_segment = arguments.positive<double>(1).value_or(1);
  const std::optional<int> speakers = arguments.positive<int>(2);
  const Dataset data = read_dataset(read_source(arguments[0]));
  expect(!std::holds_alternative<Network>(data), "the file holds an embedding per row");
  const auto* single = std::get_if<Points<float>>(&data);
  print_turns(single != nullptr ? diarize(single->table, speakers)
                                : diarize(std::get<Points<double>>(data).table, speakers),
              seconds_per_segment);
} catch (const std::exception& error) {
  return failure(error);
}
