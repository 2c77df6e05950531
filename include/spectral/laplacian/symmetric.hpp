#pragma once

#include "spectral/laplacian/pencil.hpp"

namespace spectral {

/// L_sym = I - D^-1/2 W D^-1/2, with rows scaled to unit length (Ng, Jordan and Weiss, 2002).
struct SymmetricLaplacian {
  static constexpr std::string_view name = "SymmetricLaplacian";

  [[nodiscard]] static Pencil pencil(const Graph& graph) {
    return {.mass = graph.degrees(), .unit_rows = true};
  }

  /// This Laplacian of a dense or sparse affinity, as an `Eigen::SparseMatrix`.
  template <class Matrix>
  [[nodiscard]] auto matrix(const Matrix& affinity) const {
    return detail::laplacian_matrix(*this, affinity);
  }
};

}  // namespace spectral
