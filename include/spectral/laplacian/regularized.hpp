#pragma once

#include "spectral/laplacian/pencil.hpp"

namespace spectral {

/// I - (D + tau)^-1/2 W (D + tau)^-1/2, with rows scaled to unit length (Qin and Rohe, 2013). It
/// stops the dangling trees of a sparse network from taking the eigenvectors. By default tau is the
/// mean degree.
struct RegularizedLaplacian {
  static constexpr std::string_view name = "RegularizedLaplacian";
  std::optional<double> tau{};

  [[nodiscard]] Pencil pencil(const Graph& graph) const {
    const double shift = tau.value_or(graph.degrees().mean());
    if (!detail::is_finite(shift) || shift < 0) {
      detail::fail("RegularizedLaplacian::tau is ", shift, "; it must be finite and not negative");
    }
    return {.shift = shift, .mass = graph.degrees().array() + shift, .unit_rows = true};
  }

  /// This Laplacian of a dense or sparse affinity, as an `Eigen::SparseMatrix`.
  template <class Matrix>
  [[nodiscard]] auto matrix(const Matrix& affinity) const {
    return detail::laplacian_matrix(*this, affinity);
  }
};

}  // namespace spectral
