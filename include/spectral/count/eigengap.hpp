#pragma once

#include "spectral/count/counting.hpp"

namespace spectral {

/// The textbook rule: the k from `min` to `max` with the largest lambda_(k+1) - lambda_k.
struct Eigengap {
  int min = 2;
  int max = 10;

  [[nodiscard]] static ChosenCount choose(const Counting& counting) {
    counting.solve(counting.most + 1, counting.most + 1);
    const Eigen::VectorXd& values = counting.solved.pairs.values;
    std::vector<Candidate> candidates = detail::candidates_of(counting);
    for (auto& [k, score] : candidates) score = values[k] - values[k - 1];
    return detail::best_of(std::move(candidates), counting);
  }
};

}  // namespace spectral
