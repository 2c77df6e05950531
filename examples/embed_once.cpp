// The search and the eigensolver are the costly part. Run them once, then label as often as needed.

#include <iostream>
#include <spectral/spectral.hpp>

#include "support/check.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"

using namespace examples;

int main() try {
  const auto blobs = paired_blobs(3, 3000);
  const auto spectrum = spectral::SpectralClustering{}.embed(view(blobs.data), 10);
  std::cout << "eigenvalues: " << spectrum.eigenvalues().transpose() << '\n';

  std::vector<int> pairs = blobs.truth;
  for (int& group : pairs) group /= 2;
  expect(agreement(spectrum.label(3).labels, pairs) == 1, "three clusters are the pairs");
  expect(agreement(spectrum.label(6).labels, blobs.truth) > 0.98, "six clusters are the blobs");
  expect(agreement(spectrum.label(6, spectral::PivotedQr{}).labels, blobs.truth) > 0.98,
         "another clusterer finds them too");

  const auto chosen = spectrum.label(spectral::AutoK{.min = 4, .max = 9});
  for (const auto& [clusters, score] : chosen.report.candidates) {
    std::cout << "k = " << clusters << " scores " << score << '\n';
  }
  expect(chosen.clusters == 6, "six is the best count from 4 to 9");
} catch (const std::exception& error) {
  return failure(error);
}
