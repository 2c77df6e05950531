#pragma once

#include "spectral/geometry/local_scales.hpp"
#include "spectral/space/source.hpp"

namespace spectral::detail {

/// The training points, and how close to each a new point must be to count as one of their kind.
struct Spacing {
  std::shared_ptr<const Space> space;
  Frame frame;
  // The options that `space` was built with.
  std::uint64_t seed = 0;
  Search search = Search::automatic;
  // For each point of `space`, in its unit: within `close` a new point surely is, and beyond
  // `reach` it surely is not.
  Array<double> close{};
  Array<double> reach{};
};

/// `close` is the point's mean distance to its neighbours, and the reach a multiple of it. The
/// multiple lies far out in the tail of what the training points need to reach each other, which is
/// narrow in high dimension and wide in low. As the nearest points may be near copies, such as
/// overlapping windows of a signal, the reach also goes beyond a farther neighbour.
inline Spacing spacing_of(const Source& source, const Array<int>& vertex_of_row,
                          Geometry& geometry) {
  const Options& options = geometry.run().options();
  const Array<double> zeros(source.space->size(), 0.0);
  Spacing spacing{source.space, source.frame, options.seed, options.search, zeros, zeros};
  if (source.space->size() == 1) return spacing;
  constexpr int neighbors = 10;
  constexpr int farther = 16;
  constexpr double least_multiple = 1.1;
  // Copies say nothing of the spacing, so a geometry that keeps them apart cannot be reused.
  const bool reusable = geometry.size() == source.space->size();
  Geometry distinct(*source.space, farther, geometry.run());
  Geometry& measured = reusable ? geometry : distinct;
  const NeighborTable table = measured.nearest(farther);
  const auto scales = local_scales(measured, 1, neighbors);
  Array<double> ratios;
  for (const int i : Random(0).sample(table.size(), 4096)) {
    ratios.push_back(table.distances(i)[0] / (*scales)[table.neighbors(i)[0]]);
  }
  std::sort(ratios.begin(), ratios.end());
  const double high = ratios[ratios.size() * 99 / 100 - 1];
  const double multiple =
      std::max(least_multiple, high + 2 * (high - ratios[ratios.size() / 2 - 1]));
  for (int i = 0; i < spacing.reach.size(); ++i) {
    const int vertex = reusable ? vertex_of_row[source.space->rows()[i]] : i;
    const double unit = reusable ? source.unit : 1;
    const double last = table.distances(vertex)[table.count() - 1];
    spacing.close[i] = (*scales)[vertex] / unit;
    spacing.reach[i] = std::max(multiple * (*scales)[vertex], least_multiple * last) / unit;
  }
  return spacing;
}

}  // namespace spectral::detail
