// Watching a long run, and stopping one.

#include <iostream>
#include <map>
#include <spectral/spectral.hpp>

#include "support/check.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"

using namespace examples;

int main() try {
  const auto sample = moons_and_cloud(50'000);
  const spectral::SpectralClustering pipeline{};

  // The callback runs on the calling thread, so it needs no lock.
  std::map<spectral::Stage, double> reached;
  const auto watch = [&](spectral::Progress progress) {
    if (!reached.contains(progress.stage)) std::cout << name(progress.stage) << '\n';
    reached[progress.stage] = progress.fraction;
    return true;
  };
  const auto result = pipeline.fit(view(sample.data), 3, {.progress = watch});
  expect(reached.size() == 4, "all four stages report");
  expect(agreement(result.labels, sample.truth) > 0.99, "a watched run finds the groups");

  // Returning false cancels. A real program would test a deadline, or a flag that Ctrl-C sets.
  const auto stop_at_solve = [](spectral::Progress progress) {
    return progress.stage != spectral::Stage::solve;
  };
  try {
    const auto unwanted = pipeline.fit(view(sample.data), 3, {.progress = stop_at_solve});
    expect(false, "the run is cancelled");
  } catch (const spectral::Cancelled&) {
    std::cout << "cancelled\n";
  }
} catch (const std::exception& error) {
  return failure(error);
}
