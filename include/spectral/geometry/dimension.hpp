#pragma once

#include "spectral/core/random.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

inline constexpr int neighbors_for_dimension = 16;

/// log 2 over the mean logarithm of (distance to the last neighbour / distance to the middle one).
/// Lists that reach `unrelated` points say nothing.
inline double local_dimension(const NeighborTable& table, double unrelated) {
  const int nearby = std::max(1, table.count() / 2);
  Array<double> steps;
  for (const int i : Random(0).sample(table.size(), 2048)) {
    const Span<const double> lengths = table.distances(i);
    if (lengths[nearby - 1] == 0 || lengths[table.count() - 1] >= unrelated) continue;
    steps.push_back(std::log(lengths[table.count() - 1] / lengths[nearby - 1]));
  }
  // A list that leaves a tight group jumps, and must not outweigh many others. On a lattice most
  // steps may be zero, so a small one always counts.
  constexpr double jump_over_median = 3;
  constexpr double small_step = 0.2;
  const double largest =
      steps.empty() ? 0 : std::max(jump_over_median * median_of(steps), small_step);
  double growth = 1e-9;
  for (const double step : steps) growth += std::min(step, largest);
  const auto counted = static_cast<double>(steps.size());
  return std::clamp(std::log(1.0 * table.count() / nearby) * counted / growth, 0.5, 1000.0);
}

/// The dimension of a Gaussian whose distances between random pairs vary as little as these do.
inline double overall_dimension(const Space& space) {
  const int pairs = std::min(512, 4 * space.size());
  Random random(0);
  Array<double> lengths(pairs);
  for (double& length : lengths) {
    const Index i = random.below(space.size());
    const Index j = (i + 1 + random.below(space.size() - 1)) % space.size();
    length = space.distance(static_cast<int>(i), static_cast<int>(j));
  }
  const double mean = sum_of(lengths.data(), pairs) / pairs;
  if (!(mean > 0)) return 0;
  double variance = 0;
  for (const double length : lengths) variance += (length / mean - 1) * (length / mean - 1) / pairs;
  return 1 / std::max(2 * variance, 2e-3);
}

/// The local dimension, unless the whole is plainly a cloud: tight groups, as of documents from one
/// template, hide that from the neighbour lists. Only a high overall dimension can be trusted.
inline double dimension_of(const Space& space, const NeighborTable& table) {
  constexpr int trusted = 24;
  const double local = local_dimension(table, space.unrelated());
  const bool few_columns = space.columns() > 0 && space.columns() <= trusted / 2;
  if (local > trusted || few_columns || !space.measurable() || space.size() < 4) return local;
  const double overall = overall_dimension(space);
  return overall > trusted ? overall : local;
}

}  // namespace spectral::detail
