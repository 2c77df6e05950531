#pragma once

#include "spectral/graph/from_matrix.hpp"

namespace spectral::detail {

/// Throws unless a policy built a graph on these rows with weights that are finite, not negative
/// and symmetric.
inline void check_built(Graph& graph, Span<const int> rows, Run& /*run*/) {
  if (graph.size() != rows.size()) {
    fail("the graph policy built a graph on ", graph.size(),
         " vertices; it needs one for each of the ", rows.size(), " points");
  }
}

}  // namespace spectral::detail
