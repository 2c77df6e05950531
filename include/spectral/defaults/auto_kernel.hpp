#pragma once

#include "spectral/core/random.hpp"
#include "spectral/defaults/kinds.hpp"
#include "spectral/geometry/local_scales.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral {

namespace detail {

/// The spread of the second neighbour's distance: 0 on a lattice, about 0.4 for random points.
inline double irregularity(Geometry& geometry, const Array<double>& scales,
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

/// The median spacing over each point's own, within a factor of ten either way.
inline std::shared_ptr<const Array<double>> relative_densities(Geometry& geometry,
                                                               Span<const int> sample) {
  const auto spacings = local_scales(geometry, 1, tuning::neighbors);
  Array<double> sampled;
  for (const int i : sample) sampled.push_back((*spacings)[i]);
  const double median = median_of(std::move(sampled));
  for (double& spacing : *spacings)
    spacing = std::clamp(median / spacing, 1 / tuning::density_range, tuning::density_range);
  return spacings;
}

template <class = void>
Similarity default_kernel(Geometry& geometry) {
  using namespace tuning;
  const auto scales =
      local_scales(geometry, 1, std::clamp(geometry.size() / 4, 2, scale_neighbors));
  const Array<int> sample = Random(0).sample(geometry.size(), 2048);
  const bool flat = is_high_dimensional(geometry.dimension(), geometry.size());
  const double concentration = std::max(1.0, geometry.dimension() / 2);
  const double sharpness =
      flat ? cloud_sharpness
           : std::min(most_sharpness,
                      shape_sharpness * concentration / irregularity(geometry, *scales, sample));
  const auto densities = flat ? nullptr : relative_densities(geometry, sample);
  const double tail = tail_exponent + sharpness / 2;
  const double unrelated = geometry.space().unrelated();

  const auto weigh = [=](int i, Span<const int> others, double* values) {
    const double* scale = scales->data();
    for_each_index(others.size(), [&](Index t) {
      const double ratio = (values[t] / scale[i]) * (values[t] / scale[others[t]]);
      const double exponent = sharpness * (ratio - (flat ? std::min(ratio, 1.0) : 0));
      const double slowed = std::min(tail + tail_slope * (exponent - tail), last_exponent);
      values[t] = values[t] < unrelated ? std::min(exponent, slowed) : 1000;
    });
    decay(values, others.size());
    for (Index t = 0; t < others.size() && !flat; ++t)
      values[t] *= (*densities)[i] * (*densities)[others[t]];
  };
  return {.weigh = weigh, .guessed = true};
}

}  // namespace detail

/// The default: the kernel that the graph policy suggests, if any. Otherwise a Gaussian in
/// r^2 = d^2 / (s_i s_j), where s_i is the mean distance to the ten nearest points.
///
/// In low dimension, clusters are regions of high density. The weight is exp(-a r^2), with a larger
/// where distances differ little (even spacing, or more than two dimensions), and it falls where
/// points are sparse. In high dimension distances say little about density, so all near neighbours
/// count alike: exp(-max(r^2 - 1, 0) / 2). Sparse rows that share no column get no weight.
struct AutoKernel {
  static constexpr std::string_view name = "AutoKernel";

  [[nodiscard]] static int neighbors_needed(int /*points*/) { return detail::tuning::neighbors; }

  [[nodiscard]] static Similarity bind(Geometry& geometry) {
    return geometry.suggested_kernel ? geometry.suggested_kernel()
                                     : detail::default_kernel(geometry);
  }
};

}  // namespace spectral
