#pragma once

#include "spectral/graph/knn.hpp"

namespace spectral {

/// An edge wherever each point is among the other's nearest, which keeps regions of different
/// density apart. By default there are twice as many neighbours as for `KnnGraph`.
struct MutualKnnGraph {
  static constexpr std::string_view name = "MutualKnnGraph";
  static constexpr Numbering numbering = Numbering::any;
  Neighbors neighbors{};

  [[nodiscard]] Graph build(Geometry& geometry, const KernelChoice& kernel) const {
    const int count = neighbors.resolve(geometry, 2 * detail::log_neighbors(geometry.size()),
                                        "MutualKnnGraph::neighbors");
    const NeighborTable table = geometry.nearest(count);
    return detail::graph_from_neighbors(table, kernel.bind(geometry), {.one_sided = 0},
                                        geometry.run());
  }
};

}  // namespace spectral
