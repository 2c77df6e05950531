#pragma once

#include "spectral/eigen/eigenpairs.hpp"

namespace spectral {

struct AutoK {
  int min = 1;
  int max = 20;

  [[nodiscard]] static double score(const detail::Eigenpairs& pairs, int k) { return (pairs.values[k] - pairs.values[k - 1]) / (pairs.values[k] + 1e-4); }
};

}  // namespace spectral
