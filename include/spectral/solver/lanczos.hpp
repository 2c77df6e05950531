#pragma once

#include "spectral/eigen/precompiled.hpp"

namespace spectral {

/// Spectra's implicitly restarted Lanczos, run again on what is left until no lower eigenvalue
/// turns up, as one run drops copies of a repeated one.
struct LanczosSolver {
  static constexpr std::string_view name = "LanczosSolver";

  [[nodiscard]] static Eigenpairs solve(const Eigenproblem& problem) {
    return detail::lowest_eigenpairs(
        problem, [](detail::Methods& methods) { methods.insist_on(Solver::lanczos); });
  }
};

}  // namespace spectral
