#pragma once

#include "spectral/clusterer/embedding.hpp"
#include "spectral/core/components.hpp"

namespace spectral::detail {

/// A solution without the strays, and the way back from its vertices to the caller's rows.
struct Embedded : Solution {
  Embedded() = default;
  Embedded(Graph weights, Array<int> vertices, Array<int> copies)
      : Solution{.graph = std::move(weights)},
        vertex_of_row(std::move(vertices)),
        first_copy(std::move(copies)) {}

  Array<int> vertex_of_row{};  ///< A stray row has its host.
  Array<int> first_copy{};     ///< As in `Vertices`.
  Array<int> stray_rows{};
  Array<std::pair<int, double>> stray_degrees{};  ///< Each stray vertex's host and degree.
  Components components{};
  int distinct = 0;       ///< The most clusters that the vertices can fill.
  int most_clusters = 0;  ///< The most that the eigenpairs were solved for.
  Report report{};
};

}  // namespace spectral::detail
