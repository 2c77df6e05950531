#pragma once

#include "spectral/eigen/eigenpairs.hpp"

namespace spectral {

/// The textbook rule: the k from `min` to `max` with the largest lambda_(k+1) - lambda_k.
struct Eigengap {
  int min = 2;
  int max = 10;

  [[nodiscard]] static double score(const detail::Eigenpairs& pairs, int k) { return pairs.values[k] - pairs.values[k - 1]; }
};

}  // namespace spectral
