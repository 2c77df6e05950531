// Who is speaking now: each window of a recording that may never end is labelled as it comes.
//   live_diarization [EMBEDDINGS]

#include <iostream>
#include <optional>
#include <spectral/spectral.hpp>

#include "support/arguments.hpp"
#include "support/check.hpp"
#include "support/read/formats.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"

using namespace examples;

namespace {

/// Memory and the time for a window are bounded by the summary's capacity.
class Diarizer {
 public:
  /// The speaker of a window. A speaker keeps one number for the whole recording.
  template <class Window>
  int hear(const Window& window) {
    summary_.add(spectral::cosine(window));
    if (!model_) model_ = pipeline_.fit_model(summary_, speakers);
    // An unknown voice may be a new speaker, who is outvoted until the model has a few windows.
    if (model_->assess(window).distant[0]) eager_until_ = summary_.rows() + windows_to_learn;
    if (summary_.rows() <= eager_until_ || summary_.rows() % windows_per_fit == 0) {
      model_ = pipeline_.refit_model(*model_, summary_, speakers);
    }
    return model_->predict(window)[0];
  }

 private:
  static constexpr int windows_per_fit = 50;
  static constexpr int windows_to_learn = 4;
  // A speaker's first few windows show no eigengap. The threshold belongs to the embedding model.
  static constexpr spectral::AutoK speakers{.min = 1, .max = 10, .same_within = 1.2};

  spectral::SpectralClustering<> pipeline_;
  spectral::Summary<float> summary_{300};
  std::optional<spectral::Model<float>> model_;
  std::int64_t eager_until_ = 0;
};

void diarize_sample() {
  const auto meeting = conversation(5, 3000);
  const auto windows = view(meeting.data);
  Diarizer diarizer;
  std::vector<int> heard(meeting.truth.size());
  for (Eigen::Index i = 0; i < windows.rows(); ++i) heard[i] = diarizer.hear(windows.row(i));
  const double score = agreement(heard, meeting.truth);
  std::cout << "labelled " << heard.size() << " windows as they came, adjusted Rand index " << score
            << '\n';
  expect(score > 0.97, "each speaker keeps one number");
}

template <class Scalar>
void diarize(const Chunks<Scalar>& windows) {
  Diarizer diarizer;
  for (auto window = windows.next(1); window.table.rows > 0; window = windows.next(1)) {
    std::cout << diarizer.hear(view(window.table)) << '\n' << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Arguments arguments(argc, argv, 1);
  if (arguments.empty()) {
    diarize_sample();
    return 0;
  }
  const Source source = open_source(arguments[0]);
  const OpenDataset data = open_dataset(source);
  if (const auto* single = std::get_if<Chunks<float>>(&data)) {
    diarize(*single);
  } else {
    expect(std::holds_alternative<Chunks<double>>(data), "the file holds an embedding per row");
    diarize(std::get<Chunks<double>>(data));
  }
} catch (const std::exception& error) {
  return failure(error);
}
