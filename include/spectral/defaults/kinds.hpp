#pragma once

// What the defaults ask about a graph before they choose their steps.

#include "spectral/clusterer/solved_graph.hpp"
#include "spectral/defaults/tuning.hpp"

namespace spectral::detail {

inline bool is_high_dimensional(double dimension, int points) {
  return dimension >
         (points < tuning::least_for_dimension ? tuning::cloud_dimension : tuning::high_dimension);
}

/// Whether clusters are regions of a low-dimensional space, as in a drawing or a mesh. Otherwise
/// they are communities: of a network, or among neighbours in high dimension.
inline bool has_shapes(const Graph& graph) {
  return !graph.facts().network && !is_high_dimensional(graph.facts().dimension, graph.size());
}

/// Whether most pairs have an edge, so that only the weights tell clusters apart.
inline bool is_dense(const Graph& graph) {
  return !graph.facts().follows_points &&
         2.0 * static_cast<double>(graph.entries()) > 1.0 * graph.size() * graph.size();
}

/// The points, if they may overrule the graph and have coordinates; otherwise null.
inline const Space* coordinates_of(const SolvedGraph& solved) {
  const bool usable =
      solved.graph.facts().follows_points && solved.points && solved.points->columns() > 0;
  return usable ? solved.points.get() : nullptr;
}

/// The same if they are dense, with at most this many columns.
inline const Space* coordinates_of(const SolvedGraph& solved, Index most_columns) {
  const Space* points = coordinates_of(solved);
  return points != nullptr && !points->is_sparse() && points->columns() <= most_columns ? points
                                                                                        : nullptr;
}

/// The eigenvectors that the default clusterer uses for k clusters.
inline int useful_vectors(int clusters) { return clusters + clusters / 4 + 4; }

}  // namespace spectral::detail
