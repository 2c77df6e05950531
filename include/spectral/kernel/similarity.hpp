#pragma once

#include <functional>

#include "spectral/core/decay.hpp"
#include "spectral/geometry/geometry.hpp"

namespace spectral {

/// A kernel that is bound to the points of one fit.
struct Similarity {
  /// Turns the distances from point i to `others` into weights, in place. It must give (i, j) and
  /// (j, i) the same weight, and is called from several threads.
  std::function<void(int i, Span<const int> others, double* values)> weigh{};
  /// Beyond this distance, weights are below rounding beside those of near points.
  double reach = detail::unlimited;
  /// Whether the weights are only a guess from the distances, and not the caller's own judgement.
  bool guessed = false;
};

}  // namespace spectral
