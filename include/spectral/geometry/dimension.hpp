#pragma once

#include "spectral/core/random.hpp"
#include "spectral/space/neighbor_table.hpp"

namespace spectral::detail {

inline constexpr int neighbors_for_dimension = 16;

/// log 2 over the mean logarithm of (distance to the last neighbour / distance to the middle one).
inline double dimension_of(const NeighborTable& table) {
  constexpr double largest_step = 8;  // so that a few jumps between groups do not decide
  const int nearby = std::max(1, table.count() / 2);
  double growth = 1e-9;
  double counted = 0;
  for (const int i : Random(0).sample(table.size(), 2048)) {
    const Span<const double> lengths = table.distances(i);
    if (lengths[nearby - 1] == 0) continue;
    growth += std::min(largest_step, std::log(lengths[table.count() - 1] / lengths[nearby - 1]));
    ++counted;
  }
  return std::clamp(std::log(1.0 * table.count() / nearby) * counted / growth, 0.5, 1000.0);
}

}  // namespace spectral::detail
