#pragma once

#include "spectral/geometry/length.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral {

/// exp(-d^2 / (2 sigma^2)).
struct Gaussian {
  static constexpr std::string_view name = "Gaussian";
  Length sigma = MeanKnnDistance{};

  [[nodiscard]] int neighbors_needed(int points) const { return sigma.neighbors_needed(points); }

  [[nodiscard]] Similarity bind(Geometry& geometry) const {
    const double width = sigma.resolve(geometry, "Gaussian::sigma");
    geometry.run().report().sigma = width;
    return {[width](int, Span<const int> others, double* values) {
      detail::for_each_index(others.size(), [=](Index t) {
        values[t] = 0.5 * (values[t] / width) * (values[t] / width);
      });
      detail::decay(values, others.size());
    }, width * std::sqrt(2 * detail::negligible_exponent)};
  }
};

}  // namespace spectral
