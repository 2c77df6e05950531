#pragma once

#include "spectral/geometry/length.hpp"
#include "spectral/graph/from_radius.hpp"
#include "spectral/graph/kernel_choice.hpp"
#include "spectral/kernel/unweighted.hpp"

namespace spectral {

/// An edge wherever the distance is at most `radius`; unweighted unless a kernel is named.
/// Throws `MemoryLimitError` if the radius takes in too many pairs.
struct EpsilonGraph {
  static constexpr std::string_view name = "EpsilonGraph";
  static constexpr Numbering numbering = Numbering::any;
  Length radius = LongestMstEdge{};

  [[nodiscard]] Graph build(Geometry& geometry, const KernelChoice& kernel) const {
    const double epsilon = radius.resolve(geometry, "EpsilonGraph::radius");
    geometry.run().report().radius = epsilon;
    const Similarity similarity = kernel.bind_or(Unweighted{}, geometry);
    geometry.run().enter(Stage::graph);
    const double share = detail::share_within(geometry, epsilon);
    if (share > detail::complete_share) {
      return detail::complete_graph(geometry, similarity, epsilon);
    }
    return detail::graph_from_radius(geometry, similarity, epsilon, share, {});
  }
};

}  // namespace spectral
