#pragma once

#include "spectral/core/random.hpp"
#include "spectral/defaults/tuning.hpp"
#include "spectral/geometry/local_scales.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral {

namespace detail {

/// A few points cannot show a high dimension.
inline bool is_high_dimensional(Geometry& geometry) {
  return geometry.dimension() > tuning::high_dimension && geometry.size() > 64;
}

}  // namespace detail

/// The default on neighbour graphs: a Gaussian in r^2 = d^2 / (s_i s_j), where s_i is the mean
/// distance to the ten nearest points, shaped by the dimension that the data shows.
///
/// In low dimension, clusters are regions of high density. The weight is exp(-a r^2), with a larger
/// where distances differ little (even spacing, or more than two dimensions), and it falls where
/// points are sparse. In high dimension distances say little about density, so all near neighbours
/// count alike: exp(-1.5 max(r^2 - 1, 0)).
struct AutoKernel {
  static constexpr std::string_view name = "AutoKernel";
  static constexpr int neighbors = 16;

  [[nodiscard]] static int neighbors_needed(int /*points*/) { return neighbors; }

  [[nodiscard]] static Similarity bind(Geometry& geometry) {
    using namespace detail;
    if (geometry.suggested_kernel) return geometry.suggested_kernel();
    const auto scales = local_scales(geometry, 1, std::clamp(geometry.size() / 4, 2, 10));
    const Array<int> sample = Random(0).sample(geometry.size(), 2048);
    const bool flat = is_high_dimensional(geometry);
    const double concentration = std::max(1.0, geometry.dimension() / 2);
    const double sharpness =
        flat ? 1.5 : std::min(5.0, 0.3 * concentration / irregularity(geometry, *scales, sample));
    const auto densities = flat ? nullptr : relative_densities(geometry, sample);
    const double floor = 1e-5 * (flat ? 0.01 : std::exp(-sharpness / 2));
    return {[=](int i, Span<const int> others, double* values) {
      const double* scale = scales->data();
      for_each_index(others.size(), [&](Index t) {
        const double ratio = (values[t] / scale[i]) * (values[t] / scale[others[t]]);
        values[t] = sharpness * (ratio - (flat ? std::min(ratio, 1.0) : 0));
      });
      decay(values, others.size());
      for (Index t = 0; t < others.size(); ++t) {
        values[t] = (values[t] + floor) * (flat ? 1 : (*densities)[i] * (*densities)[others[t]]);
      }
    }, unlimited, true};
  }

 private:
  // The spread of the second neighbour's distance: 0 on a lattice, about 0.4 for random points.
  static double irregularity(Geometry& geometry, const detail::Array<double>& scales,
                             Span<const int> sample) {
    const NeighborTable table = geometry.nearest(2);
    double sum = 0;
    double squares = 0;
    for (const int i : sample) {
      const double value =
          std::log(std::max(table.distances(i)[table.count() - 1] / scales[i], 1e-3));
      sum += value / static_cast<double>(sample.size());
      squares += value * value / static_cast<double>(sample.size());
    }
    return std::sqrt(std::max(squares - sum * sum, 1e-12));
  }

  // The median spacing over each point's own, within a factor of ten either way.
  static std::shared_ptr<const detail::Array<double>> relative_densities(Geometry& geometry,
                                                                         Span<const int> sample) {
    const auto spacings = detail::local_scales(geometry, 1, neighbors);
    detail::Array<double> sampled;
    for (const int i : sample) sampled.push_back((*spacings)[i]);
    const double median = detail::median_of(std::move(sampled));
    for (double& spacing : *spacings) spacing = std::clamp(median / spacing, 0.1, 10.0);
    return spacings;
  }
};

}  // namespace spectral
