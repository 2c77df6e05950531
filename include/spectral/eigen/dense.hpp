#pragma once

#include "spectral/eigen/goal.hpp"
#include "spectral/eigen/operator.hpp"
#include "spectral/eigen/symmetric.hpp"

namespace spectral::detail {

/// The lowest `count` modes, or as many as there are, in O(n^3).
inline Modes dense_modes(const Operator& op, Index count, Run& run) {
  constexpr double lift = 4;  // twice the end of the spectrum
  const int n = op.size();
  run.require_memory(32.0 * n * n, text("the dense eigenproblem of ", n, " points"),
                     "ask for fewer clusters or another solver");
  Array<double> root(n);
  for (int i = 0; i < n; ++i) root[i] = std::sqrt(op.mass(i));
  Block<double> symmetric(n, n);
  for (int i = 0; i < n; ++i) {
    run.advance();
    std::fill_n(&symmetric(i, 0), n, 0.0);
    op.graph().for_each_neighbor(
        i, [&](int j, double weight) { symmetric(i, j) = -weight / root[i] / root[j]; });
    symmetric(i, i) = op.diagonal(i);
    // Lifting the null vectors above the spectrum keeps them out of eigenvectors near zero.
    for (int j = 0; j <= i && op.nullity() > 0; ++j) {
      if (op.component(i) != op.component(j)) continue;
      symmetric(i, j) += lift * std::sqrt(op.share(i)) * std::sqrt(op.share(j)) /
                         op.component_share(op.component(i));
    }
  }
  count = std::min<Index>(count, n - op.nullity());
  SymmetricEigen<double> lowest = symmetric_eigen<double>(symmetric, count, run);
  Modes modes{.values = std::move(lowest.values), .vectors = std::move(lowest.vectors)};
  for (int i = 0; i < n; ++i) {
    for (Index c = 0; c < count; ++c) modes.vectors(i, c) /= std::sqrt(op.share(i));
  }
  return modes;
}

}  // namespace spectral::detail
