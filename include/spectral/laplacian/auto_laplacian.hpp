#pragma once

#include "spectral/laplacian/regularized.hpp"

namespace spectral {

/// The default.
struct AutoLaplacian {
  static constexpr std::string_view name = "AutoLaplacian";

  [[nodiscard]] static Pencil pencil(const Graph& graph) {
    Pencil chosen = RegularizedLaplacian{.tau = 0}.pencil(graph);
    chosen.without_strays = true;
    return chosen;
  }
  [[nodiscard]] static Pencil pencil_for_affinity(const Graph& graph) { return pencil(graph); }
};

}  // namespace spectral
