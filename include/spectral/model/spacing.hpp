#pragma once

#include "spectral/geometry/local_scales.hpp"
#include "spectral/space/source.hpp"

namespace spectral::detail {

/// The training points, and how close to each a new point must be to count as one of their kind.
struct Spacing {
  std::shared_ptr<const Space> space;
  Frame frame;
  std::uint64_t seed = 0;  ///< That `space` was built with.
  Array<double> reach;     ///< For each point of `space`, in its unit.
};

/// The reach is a multiple of the point's mean distance to its neighbours. The multiple lies far
/// out in the tail of what the training points need to reach each other, which is narrow in high
/// dimension and wide in low.
inline Spacing spacing_of(const Source& source, const Array<int>& vertex_of_row,
                          Geometry& geometry) {
  Spacing spacing{source.space, source.frame, geometry.run().options().seed,
                  Array<double>(source.space->size(), 0.0)};
  if (source.space->size() == 1) return spacing;
  constexpr int neighbors = 10;
  // Copies say nothing of the spacing, so a geometry that keeps them apart cannot be reused.
  const bool reusable = geometry.size() == source.space->size();
  Geometry distinct(*source.space, neighbors, geometry.run());
  Geometry& measured = reusable ? geometry : distinct;
  const auto scales = local_scales(measured, 1, neighbors);
  const NeighborTable table = measured.nearest(1);
  Array<double> ratios;
  for (const int i : Random(0).sample(table.size(), 4096)) {
    ratios.push_back(table.distances(i)[0] / (*scales)[table.neighbors(i)[0]]);
  }
  std::sort(ratios.begin(), ratios.end());
  const double high = ratios[ratios.size() * 99 / 100 - 1];
  const double multiple = std::max(1.1, high + 2 * (high - ratios[ratios.size() / 2 - 1]));
  for (int i = 0; i < spacing.reach.size(); ++i) {
    spacing.reach[i] =
        multiple *
        (reusable ? (*scales)[vertex_of_row[source.space->rows()[i]]] / source.unit : (*scales)[i]);
  }
  return spacing;
}

}  // namespace spectral::detail
