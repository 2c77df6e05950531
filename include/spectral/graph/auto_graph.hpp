#pragma once

#include "spectral/graph/knn.hpp"

namespace spectral {

/// The default.
struct AutoGraph {
  static constexpr std::string_view name = "AutoGraph";
  static constexpr Numbering numbering = Numbering::distinct;
  Neighbors neighbors{};

  [[nodiscard]] Graph build(Geometry& geometry, const KernelChoice& kernel) const {
    Run& run = geometry.run();
    const int count = neighbors.resolve(geometry, 16, "AutoGraph::neighbors");
    run.report().neighbors = count;
    const NeighborTable table = geometry.nearest(count);
    run.enter(Stage::graph);
    detail::Array<detail::Link> links;
    if (geometry.space().measurable()) {
      detail::DisjointSets sets = detail::connected_sets(table, detail::unlimited, run);
      links = detail::joining_links(geometry.space(), table, sets, run);
    }
    return detail::graph_from_neighbors(table, kernel.bind_or(AutoKernel{}, geometry), 0.1, links, run);
  }
};

}  // namespace spectral
