#pragma once

#include "spectral/core/components.hpp"
#include "spectral/eigen/eigenpairs.hpp"
#include "spectral/laplacian/pencil.hpp"

namespace spectral {

/// What a solver is asked for: the lowest solutions of (D + shift - W) u = lambda M u.
struct Eigenproblem {
  const Graph& graph;
  const Pencil& pencil;
  const detail::Components& components;
  int count;         ///< The pairs that must meet the tolerance.
  int firm;          ///< Past this many, a pair that lies beyond a wide gap may be less exact.
  int spare;         ///< Further pairs that are welcome, even as estimates.
  double tolerance;  ///< The relative error allowed in each eigenvalue.
  Run& run;

  /// The symmetric form A = M^-1/2 (D + shift - W) M^-1/2, which has the same eigenvalues.
  [[nodiscard]] Eigen::SparseMatrix<double> matrix() const {
    return detail::matrix_of<double>(graph, pencil, true, run);
  }

  /// The answer, from ascending eigenvalues of `matrix()` and their unit eigenvectors, one a
  /// column. Throws `ConvergenceError` unless the first `count` are orthonormal solutions.
  [[nodiscard]] Eigenpairs pairs_from(const Eigen::VectorXd& values,
                                      const RowMatrix<double>& vectors) const {
    const Index width = std::min({values.size(), vectors.cols(), Index{count} + spare});
    if (vectors.rows() != graph.size() || width < count) {
      detail::fail("the solver gave ", values.size(), " eigenvalues and ", vectors.rows(), " x ",
                   vectors.cols(), " eigenvectors; it must give at least ", count, " of length ",
                   graph.size());
    }
    Eigenpairs pairs{.values = values.head(width).cwiseMax(0.0),
                     .vectors = vectors.leftCols(width),
                     .count = count,
                     .firm = count,
                     .nullity = pencil.shift == 0 ? components.count() : 0,
                     .bound = 0};
    for (int i = 0; i < graph.size(); ++i) {
      pairs.vectors.row(i) /= std::sqrt(pencil.mass[i]);
      pairs.bound = std::max(pairs.bound, (2 * graph.degrees()[i] + pencil.shift) / pencil.mass[i]);
    }
    if (pairs.bound == 0) pairs.bound = 1;
    check_orthonormal(vectors);
    run.report().residual = 0;
    for (int j = 0; j < count; ++j) check_solution(pairs, j);
    return pairs;
  }

 private:
  static constexpr double rounding = 1e-5;   // of a solver that works in float
  static constexpr double most_skew = 1e-3;  // what that leaves in the product of two long vectors

  void check_orthonormal(const RowMatrix<double>& vectors) const {
    const detail::Strided<double> first{vectors.data(), vectors.rows(), count, vectors.cols(), 1};
    const detail::Block<double> gram = detail::product(first.transposed(), first);
    for (Index at = 0; at < gram.size(); ++at) {
      const double expected = at % (count + 1) == 0 ? 1 : 0;
      if (detail::is_finite(gram(at)) && std::abs(gram(at) - expected) < most_skew) continue;
      detail::fail<ConvergenceError>("the solver's eigenvectors ", at / count, " and ", at % count,
                                     " have the product ", gram(at), "; they must be orthonormal");
    }
  }

  // An eigenvalue's error is about the square of its residual over the width of the spectrum.
  void check_solution(const Eigenpairs& pairs, int j) const {
    double squares = 0;
    for (int i = 0; i < graph.size(); ++i) {
      const double own = pairs.vectors(i, j);
      double sum = (pencil.shift - pairs.values[j] * pencil.mass[i]) * own;
      graph.for_each_neighbor(
          i, [&](int other, double weight) { sum += weight * (own - pairs.vectors(other, j)); });
      squares += sum / pencil.mass[i] * sum;
    }
    const double residual = std::sqrt(squares);
    const double allowed =
        std::sqrt(tolerance * pairs.values[j] * pairs.bound) + rounding * pairs.bound;
    if (!detail::is_finite(residual) || residual > allowed) {
      detail::fail<ConvergenceError>("the solver's eigenpair ", j, " has the residual ", residual,
                                     "; it must be at most ", allowed);
    }
    run.report().residual = std::max(run.report().residual, residual);
  }
};

}  // namespace spectral
