#pragma once

#include <Eigen/Eigenvalues>

#include "spectral/eigen/goal.hpp"
#include "spectral/eigen/operator.hpp"

namespace spectral::detail {

template <class Real>
struct SymmetricEigen {
  Vector<Real> values;      ///< Ascending.
  RowMatrix<Real> vectors;  ///< One a column.
};

/// All eigenpairs of a symmetric matrix, given by its lower triangle.
template <class Real>
SymmetricEigen<Real> symmetric_eigen(const RowMatrix<Real>& matrix) {
  using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
  const Eigen::SelfAdjointEigenSolver<Matrix> solver{Matrix(matrix)};
  if (solver.info() != Eigen::Success) fail<ConvergenceError>("the dense eigensolver failed");
  return {solver.eigenvalues(), solver.eigenvectors()};
}

/// The lowest `count` modes, or as many as there are, in O(n^3).
inline Modes dense_modes(const Operator& op, Index count, const Run& run) {
  const int n = op.size();
  run.require_memory(32.0 * n * n, text("the dense eigenproblem of ", n, " points"),
                     "ask for fewer clusters or another solver");
  Eigen::VectorXd root(n);
  for (int i = 0; i < n; ++i) root[i] = std::sqrt(op.mass(i));
  RowMatrix<double> symmetric = RowMatrix<double>::Zero(n, n);
  for (int i = 0; i < n; ++i) {
    op.graph().for_each_neighbor(
        i, [&](int j, double weight) { symmetric(i, j) = -weight / root[i] / root[j]; });
    symmetric(i, i) = op.diagonal(i);
    // Lifting the null vectors above the spectrum keeps them out of eigenvectors near zero.
    for (int j = 0; j <= i && op.nullity() > 0; ++j) {
      if (op.component(i) != op.component(j)) continue;
      symmetric(i, j) +=
          4 * std::sqrt(op.share(i)) * std::sqrt(op.share(j)) / op.component_share(op.component(i));
    }
  }
  const SymmetricEigen<double> all = symmetric_eigen(symmetric);
  count = std::min<Index>(count, n - op.nullity());
  Modes modes{.values = all.values.head(count), .vectors = all.vectors.leftCols(count)};
  for (int i = 0; i < n; ++i) modes.vectors.row(i) /= std::sqrt(op.share(i));
  return modes;
}

}  // namespace spectral::detail
