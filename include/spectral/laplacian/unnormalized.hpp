#pragma once

#include "spectral/laplacian/pencil.hpp"

namespace spectral {

/// L = D - W, which relaxes the ratio cut. Its eigenvectors mean something only while their
/// eigenvalues are well below the smallest degree; the report says when they are not.
struct UnnormalizedLaplacian {
  static constexpr std::string_view name = "UnnormalizedLaplacian";

  [[nodiscard]] static Pencil pencil(const Graph& graph) {
    if (graph.vertex_weights().size() > 0) return {.mass = graph.vertex_weights()};
    return {.mass = Eigen::VectorXd::Ones(graph.size())};
  }

  /// This Laplacian of a dense or sparse affinity, as an `Eigen::SparseMatrix`.
  template <class Matrix>
  [[nodiscard]] auto matrix(const Matrix& affinity) const {
    return detail::laplacian_matrix(*this, affinity);
  }
};

}  // namespace spectral
