#pragma once

namespace spectral {

/// What is known of a fit's input once its graph is built. Every later policy can read it.
struct Facts {
  /// The dimension that the data shows, whatever its number of columns.
  double dimension = 0;
  /// Whether the graph was given and looks like a network, not like a mesh or a graph on points.
  bool network = false;
  /// Whether the graph only stands in for the distances, so that a policy may overrule it by them.
  bool follows_points = false;
};

}  // namespace spectral
