#pragma once

#include <vector>

#include "spectral/clusterer/embedding.hpp"

namespace spectral {

/// The textbook rule: the k from `min` to `max` with the largest lambda_(k+1) - lambda_k.
struct Eigengap {
  int min = 2;
  int max = 10;

  static void score(std::vector<Candidate>& candidates, const detail::Solution& solution,
                    Run& /*run*/) {
    for (auto& [k, score] : candidates) {
      score = solution.pairs.values[k] - solution.pairs.values[k - 1];
    }
  }
};

}  // namespace spectral
