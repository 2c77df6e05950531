#pragma once

#include "spectral/geometry/neighbors.hpp"
#include "spectral/graph/from_neighbors.hpp"
#include "spectral/graph/kernel_choice.hpp"

namespace spectral {

/// The weight of an edge that only one of its ends asks for.
enum class Symmetry : std::uint8_t {
  either,  ///< The kernel's full weight: max(A, A').
  mean,    ///< Half of it: (A + A') / 2.
};

/// An edge wherever either point is among the other's nearest. By default there are
/// ceil(log n) + 1 neighbours. O(n neighbours) after the search.
struct KnnGraph {
  static constexpr std::string_view name = "KnnGraph";
  static constexpr Numbering numbering = Numbering::any;
  Neighbors neighbors{};
  Symmetry symmetry = Symmetry::either;

  [[nodiscard]] Graph build(Geometry& geometry, const KernelChoice& kernel) const {
    const int count =
        neighbors.resolve(geometry, detail::log_neighbors(geometry.size()), "KnnGraph::neighbors");
    const NeighborTable table = geometry.nearest(count);
    return detail::graph_from_neighbors(table, kernel.bind(geometry),
                                        {.one_sided = symmetry == Symmetry::mean ? 0.5 : 1},
                                        geometry.run());
  }
};

}  // namespace spectral
