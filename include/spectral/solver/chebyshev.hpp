#pragma once

#include "spectral/eigen/precompiled.hpp"

namespace spectral {

/// Subspace iteration with a Chebyshev filter (Zhou and Saad, 2007). Fastest where gaps are wide.
struct ChebyshevSolver {
  static constexpr std::string_view name = "ChebyshevSolver";

  [[nodiscard]] static Eigenpairs solve(const Eigenproblem& problem) {
    return detail::lowest_eigenpairs(
        problem, [](detail::Methods& methods) { methods.insist_on(Solver::chebyshev); });
  }
};

}  // namespace spectral
