#pragma once

#include "spectral/geometry/length.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral {

/// exp(-d / sigma).
struct Exponential {
  static constexpr std::string_view name = "Exponential";
  Length sigma = MeanKnnDistance{};

  [[nodiscard]] int neighbors_needed(int points) const { return sigma.neighbors_needed(points); }

  [[nodiscard]] Similarity bind(Geometry& geometry) const {
    const double width = sigma.resolve(geometry, "Exponential::sigma");
    geometry.run().report().sigma = width;
    return {[width](int, Span<const int> others, double* values) {
      detail::for_each_index(others.size(), [=](Index t) { values[t] /= width; });
      detail::decay(values, others.size());
    }, width * detail::negligible_exponent};
  }
};

}  // namespace spectral
