#pragma once

#include <memory>

#include "spectral/geometry/geometry.hpp"

namespace spectral::detail {

/// A positive length for each point: the mean distance to its neighbours `first` to `last`, counted
/// from 1. A point whose neighbours are all copies of it gets the smallest length of any other.
inline std::shared_ptr<Array<double>> local_scales(Geometry& geometry, int first, int last) {
  const NeighborTable table = geometry.nearest(last);
  first = std::min(first, table.count());
  auto scales = std::make_shared<Array<double>>(table.size());
  geometry.run().parallel_for(table.size(), grain_for(table.count()), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const Span<double> lengths = table.distances(i).slice(first - 1, table.count());
      (*scales)[i] = std::accumulate(lengths.begin(), lengths.end(), 0.0) /
                     static_cast<double>(lengths.size());
    }
  });
  double smallest = unlimited;
  for (const double scale : *scales) smallest = scale > 0 ? std::min(smallest, scale) : smallest;
  if (smallest == unlimited && geometry.space().measurable()) {
    smallest = geometry.longest_mst_edge();
  }
  for (double& scale : *scales) {
    scale = scale > 0 ? scale : (smallest > 0 && smallest < unlimited ? smallest : 1);
  }
  return scales;
}

}  // namespace spectral::detail
