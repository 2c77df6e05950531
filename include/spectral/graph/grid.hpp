#pragma once

#include "spectral/graph/from_edges.hpp"
#include "spectral/graph/grid_contrast.hpp"
#include "spectral/graph/kernel_choice.hpp"

namespace spectral {

/// An edge between adjacent pixels or voxels. Row x + width (y + height z) of the data describes
/// cell (x, y, z), for instance by its colour, and the kernel weighs the difference. The default
/// kernel smooths the noise away first; a named one sees the cells as they are.
struct GridGraph {
  static constexpr std::string_view name = "GridGraph";
  int width = 0;
  int height = 1;
  int depth = 1;
  bool diagonals = false;  ///< 8 or 26 neighbours, in place of 4 or 6.

  [[nodiscard]] Graph build(Geometry& geometry, const KernelChoice& kernel) const {
    if (std::min({width, height, depth}) < 1 || 1.0 * width * height * depth != geometry.size()) {
      detail::fail("GridGraph is ", width, " x ", height, " x ", depth,
                   "; it must have a cell for each of the ", geometry.size(), " rows");
    }
    geometry.run().enter(Stage::graph);
    Graph lengths = detail::graph_of_lengths(
        geometry, [this](int cell, const auto& add) { for_each_adjacent(cell, add); });
    const Similarity similarity = kernel.bind_or(detail::ContrastKernel{lengths}, geometry);
    return detail::weighed(std::move(lengths), similarity, geometry.run());
  }

 private:
  template <class Visit>
  void for_each_adjacent(int cell, const Visit& visit) const {
    const int x = cell % width;
    const int y = cell / width % height;
    const int z = cell / width / height;
    for (int dz = z > 0 ? -1 : 0; dz <= (z + 1 < depth ? 1 : 0); ++dz) {
      for (int dy = y > 0 ? -1 : 0; dy <= (y + 1 < height ? 1 : 0); ++dy) {
        for (int dx = x > 0 ? -1 : 0; dx <= (x + 1 < width ? 1 : 0); ++dx) {
          const int steps = dx * dx + dy * dy + dz * dz;
          if (steps == 1 || (steps > 1 && diagonals)) visit(cell + dx + width * (dy + height * dz));
        }
      }
    }
  }
};

}  // namespace spectral
