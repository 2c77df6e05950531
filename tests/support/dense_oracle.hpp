#pragma once

// The named Laplacians as dense matrices, and their spectra from Eigen's dense solver.

#include <Eigen/Eigenvalues>

#include "policies.hpp"

namespace spectral::test {

/// (D + shift - W) u = lambda M u. An isolated vertex is a component, with eigenvalue zero.
class DenseOracle {
 public:
  DenseOracle(const Matrix& weights, const AnyLaplacian& laplacian) {
    const Eigen::VectorXd degrees = weights.colwise().sum().transpose();
    const auto* regularized = std::get_if<RegularizedLaplacian>(&laplacian);
    const double shift = regularized != nullptr ? regularized->tau.value_or(degrees.mean()) : 0;
    const bool unnormalized = std::holds_alternative<UnnormalizedLaplacian>(laplacian);
    const Matrix root = tabulate(weights.rows(), 1, [&](int i, int) {
      return unnormalized || degrees[i] + shift == 0 ? 1 : std::sqrt(degrees[i] + shift);
    });
    symmetric_ = tabulate(weights.rows(), weights.rows(), [&](int i, int j) {
      return (i == j ? degrees[i] + shift : -weights(i, j)) / root(i) / root(j);
    });
    to_symmetric_ = std::holds_alternative<RandomWalkLaplacian>(laplacian)
                        ? root
                        : Matrix(Matrix::Ones(root.rows(), 1));
    values_ =
        Eigen::SelfAdjointEigenSolver<Matrix>(symmetric_, Eigen::EigenvaluesOnly).eigenvalues();
  }

  [[nodiscard]] const Eigen::VectorXd& eigenvalues() const { return values_; }

  /// Names the first of the lowest eigenvalues that is wrong. Empty if there is none.
  template <class Scalar>
  [[nodiscard]] std::string eigenvalue_error(const Vector<Scalar>& lowest, double tolerance) const {
    const double rounding = std::numeric_limits<Scalar>::epsilon();
    return difference(lowest.template cast<double>(), values_.head(lowest.size()),
                      {tolerance + rounding, 1e-11 * norm() + std::numeric_limits<Scalar>::min()});
  }

  /// Under `AutoK`, those past the count chosen may also be off by a share of the widest relative
  /// gap.
  template <class Scalar>
  [[nodiscard]] std::string auto_k_error(const Result<Scalar>& result, double tolerance) const {
    const Vector<Scalar>& found = result.eigenvalues;
    double gap = 0;
    for (Index j = 1; j < found.size(); ++j)
      gap = std::max<double>(gap, found[j] > 0 ? 1 - found[j - 1] / found[j] : 0);
    return eigenvalue_error<Scalar>(found.head(result.clusters), tolerance) +
           eigenvalue_error(found, std::max(tolerance, 20 * std::min(tolerance, 0.01) * gap));
  }

  /// Orthonormal columns whose Rayleigh quotients are the lowest eigenvalues are their
  /// eigenvectors.
  template <class Scalar>
  [[nodiscard]] std::string eigenvector_error(const RowMatrix<Scalar>& vectors,
                                              double tolerance) const {
    const Index count = vectors.cols();
    const Matrix basis = tabulate(vectors.rows(), count,
                                  [&](int i, int j) { return to_symmetric_(i) * vectors(i, j); });
    const Matrix overlaps = basis.transpose() * basis;
    const std::string skew =
        difference(overlaps, Matrix::Identity(count, count), {0, std::max(tolerance, 1e-6)});
    if (!skew.empty()) return "inner product " + skew;

    const Matrix image = symmetric_ * basis;
    const Matrix quotients = tabulate(
        count, 1, [&](int j, int) { return basis.col(j).dot(image.col(j)) / overlaps(j, j); });
    const double rounding = std::numeric_limits<Scalar>::epsilon();
    const std::string off =
        difference(quotients, values_.head(count), {tolerance + 10 * rounding, 1e-11 * norm()});
    return off.empty() ? off : "Rayleigh quotient " + off;
  }

 private:
  [[nodiscard]] double norm() const { return values_[values_.size() - 1]; }

  Matrix symmetric_;
  Matrix
      to_symmetric_;  // for each vertex, from the Laplacian's eigenvectors to those of `symmetric_`
  Eigen::VectorXd values_;
};

}  // namespace spectral::test
