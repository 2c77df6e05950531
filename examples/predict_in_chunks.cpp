// Data larger than memory: fit on a sample, then label the rest a chunk at a time.

#include <iostream>
#include <spectral/spectral.hpp>

#include "support/check.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"

using namespace examples;

int main() try {
  const auto sample = moons_and_cloud(5000);
  const auto model = spectral::SpectralClustering{}.fit_model(view(sample.data), 3);

  // predict is const, so threads could share the model and take a chunk each.
  for (int seed = 2; seed <= 5; ++seed) {
    const auto chunk = moons_and_cloud(50'000, seed);
    const std::vector<int> labels = model.predict(view(chunk.data));
    const double score = agreement(labels, chunk.truth);
    std::cout << "labelled " << labels.size() << " points, adjusted Rand index " << score << '\n';
    expect(score > 0.99, "new points join their own group");
  }

  // assess adds a confidence, and flags points that are far from all that the model has seen.
  const Eigen::MatrixXd queries{{0, 1}, {40, 40}};
  const auto assessed = model.assess(queries);
  expect(assessed.confidence[0] > 0.9 && !assessed.distant[0], "the top of a moon is a sure case");
  expect(assessed.distant[1], "a distant point is flagged");
} catch (const std::exception& error) {
  return failure(error);
}
