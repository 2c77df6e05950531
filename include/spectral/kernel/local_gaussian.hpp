#pragma once

#include <optional>

#include "spectral/geometry/local_scales.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral {

/// exp(-d^2 / (s_i s_j)), where s_i is the distance from point i to its m-th neighbour
/// (Zelnik-Manor and Perona, 2004). By default m = 7, or all others if there are fewer.
struct LocalGaussian {
  static constexpr std::string_view name = "LocalGaussian";
  std::optional<int> neighbor{};

  [[nodiscard]] int neighbors_needed(int /*points*/) const { return neighbor.value_or(7); }

  [[nodiscard]] Similarity bind(Geometry& geometry) const {
    if (neighbor) {
      detail::checked_neighbors(*neighbor, geometry.most_neighbors(), "LocalGaussian::neighbor");
    }
    const int m = neighbors_needed(geometry.size());
    const auto scales = detail::local_scales(geometry, m, m);
    return {[scales](int i, Span<const int> others, double* values) {
      for (Index t = 0; t < others.size(); ++t) {
        values[t] = (values[t] / (*scales)[i]) * (values[t] / (*scales)[others[t]]);
      }
      detail::decay(values, others.size());
    }, *std::max_element(scales->begin(), scales->end()) * std::sqrt(detail::negligible_exponent)};
  }
};

}  // namespace spectral
