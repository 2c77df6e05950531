#pragma once

#include "spectral/eigen/precompiled.hpp"

namespace spectral {

/// LOBPCG (Knyazev, 2001) with a multigrid preconditioner, started from a coarse copy of the graph.
/// Fastest where gaps are small, as on meshes and low-dimensional points.
struct MultilevelSolver {
  static constexpr std::string_view name = "MultilevelSolver";

  [[nodiscard]] static Eigenpairs solve(const Eigenproblem& problem) {
    return detail::lowest_eigenpairs(
        problem, [](detail::Methods& methods) { methods.insist_on(Solver::multilevel); });
  }
};

}  // namespace spectral
