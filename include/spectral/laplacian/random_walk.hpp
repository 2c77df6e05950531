#pragma once

#include "spectral/laplacian/pencil.hpp"

namespace spectral {

/// L_rw = I - D^-1 W, which relaxes the normalised cut (Shi and Malik, 2000).
struct RandomWalkLaplacian {
  static constexpr std::string_view name = "RandomWalkLaplacian";

  [[nodiscard]] static Pencil pencil(const Graph& graph) { return {.mass = graph.degrees()}; }

  /// This Laplacian of a dense or sparse affinity, as an `Eigen::SparseMatrix`.
  template <class Matrix>
  [[nodiscard]] auto matrix(const Matrix& affinity) const {
    return detail::laplacian_matrix(*this, affinity);
  }
};

}  // namespace spectral
