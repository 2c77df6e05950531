#pragma once

#include "spectral/graph/from_matrix.hpp"
#include "spectral/graph/to_matrix.hpp"

namespace spectral {

/// Every Laplacian is the eigenproblem (D + shift - W) u = lambda M u, with M = diag(mass).
struct Pencil {
  double shift = 0;
  /// Not negative. A zero, as for the degree of an isolated vertex, counts as the mean.
  Eigen::VectorXd mass{};
  /// Whether the eigenvectors are M^1/2 u, with their rows scaled to unit length for clustering.
  bool unit_rows = false;
  /// Whether the pipeline may spare itself work that the labels do not need: it leaves tiny
  /// components out, and solves for fewer than k eigenvectors if the clusterer needs fewer.
  bool economical = false;
};

namespace detail {

/// Throws if a policy made a bad pencil, and makes the mass positive.
inline Pencil checked(Pencil pencil, const Graph& graph) {
  if (!is_finite(pencil.shift) || pencil.shift < 0) {
    fail("Pencil::shift is ", pencil.shift, "; it must be finite and not negative");
  }
  if (pencil.mass.size() != graph.size()) {
    fail("Pencil::mass has ", pencil.mass.size(), " entries; it needs one for each of the ",
         graph.size(), " vertices");
  }
  const double mean = pencil.mass.sum() / graph.size();
  for (Index i = 0; i < graph.size(); ++i) {
    double& mass = pencil.mass[i];
    if (!is_finite(mass) || mass < 0) {
      fail("Pencil::mass[", i, "] is ", mass, "; it must be finite and not negative");
    }
    mass = mass > 0 ? std::max({mass, 1e-305, 1e-305 * mean}) : (mean > 0 ? mean : 1);
  }
  return pencil;
}

/// Floating-point input keeps its type, and any other becomes double.
template <class Matrix>
using RealOf = std::conditional_t<std::is_same_v<typename Matrix::Scalar, float>, float, double>;

/// M^-1/2 (D + shift - W) M^-1/2 if `symmetric`, and otherwise M^-1 (D + shift - W).
template <class Scalar>
Eigen::SparseMatrix<Scalar> matrix_of(const Graph& graph, const Pencil& pencil, bool symmetric,
                                      Run& run) {
  const Eigen::VectorXd& mass = pencil.mass;
  return sparse_matrix<Scalar>(graph.size(), [&](int j, Entries& column) {
    column.push_back({j, (graph.degrees()[j] + pencil.shift) / mass[j]});
    graph.for_each_neighbor(j, [&](int i, double weight) {
      column.push_back(
          {i, -weight / (symmetric ? std::sqrt(mass[i]) * std::sqrt(mass[j]) : mass[i])});
    });
  }, run);
}

/// A policy's Laplacian of an affinity: the symmetric one if its pencil has unit rows.
template <class Policy, class Matrix>
Eigen::SparseMatrix<RealOf<Matrix>> laplacian_matrix(const Policy& policy, const Matrix& affinity) {
  const Options options;
  Run run(options);
  const Graph graph = graph_from_matrix(lines_of(affinity), run);
  const Pencil pencil = checked(policy.pencil(graph), graph);
  return matrix_of<RealOf<Matrix>>(graph, pencil, pencil.unit_rows, run);
}

}  // namespace detail
}  // namespace spectral
