#pragma once

#include "spectral/laplacian/regularized.hpp"

namespace spectral {

/// The default: L_sym without the tiny components. A given affinity that looks like a network gets
/// `RegularizedLaplacian`, which would ruin a mesh or a graph on points.
struct AutoLaplacian {
  static constexpr std::string_view name = "AutoLaplacian";

  [[nodiscard]] static Pencil pencil(const Graph& graph) {
    Pencil chosen =
        (graph.facts().network ? RegularizedLaplacian{} : RegularizedLaplacian{.tau = 0})
            .pencil(graph);
    chosen.economical = true;
    return chosen;
  }
};

}  // namespace spectral
