#pragma once

#include "spectral/eigen/precompiled.hpp"

namespace spectral {

/// Eigen's solver for symmetric matrices: O(n^3) time and 32 n^2 bytes.
struct DenseSolver {
  static constexpr std::string_view name = "DenseSolver";

  [[nodiscard]] static Eigenpairs solve(const Eigenproblem& problem) {
    return detail::lowest_eigenpairs(
        problem, [](detail::Methods& methods) { methods.insist_on(Solver::dense); });
  }
};

}  // namespace spectral
