#pragma once

// One pipeline type that holds any built-in policies, so that tests can loop over them.

#include <spectral/spectral.hpp>
#include <variant>

#include "matrix.hpp"

namespace spectral::test {

using AnyKernel = std::variant<AutoKernel, Gaussian, Exponential, LocalGaussian, Unweighted>;
using AnyGraph =
    std::variant<AutoGraph, KnnGraph, MutualKnnGraph, EpsilonGraph, FullGraph, GridGraph>;
using AnyLaplacian = std::variant<AutoLaplacian, UnnormalizedLaplacian, RandomWalkLaplacian,
                                  SymmetricLaplacian, RegularizedLaplacian>;
using AnyClusterer = std::variant<AutoClusterer, KMeans, PivotedQr, Discretize>;

/// A role that is left out gets its default.
struct Choice {
  AnyKernel kernel{};
  AnyGraph graph{};
  AnyLaplacian laplacian{};
  AnyClusterer clusterer{};
};

inline auto pipeline_of(const Choice& choice = {}) {
  return SpectralClustering{choice.kernel, choice.graph, choice.laplacian, choice.clusterer};
}

template <class... Policies>
std::string policy_name(const std::variant<Policies...>& policy) {
  return std::visit([](const auto& held) { return std::string(held.name); }, policy);
}

inline std::vector<AnyGraph> point_graphs() {
  return {AutoGraph{}, KnnGraph{}, MutualKnnGraph{}, EpsilonGraph{}, FullGraph{}};
}

inline std::vector<AnyLaplacian> textbook_laplacians() {
  return {UnnormalizedLaplacian{}, RandomWalkLaplacian{}, SymmetricLaplacian{}};
}

inline std::vector<AnyLaplacian> named_laplacians() {
  return {UnnormalizedLaplacian{}, RandomWalkLaplacian{}, SymmetricLaplacian{},
          RegularizedLaplacian{}};
}

inline std::vector<AnyClusterer> all_clusterers() {
  return {AutoClusterer{}, KMeans{}, PivotedQr{}, Discretize{}};
}

inline std::vector<Solver> all_solvers() {
  return {Solver::automatic, Solver::dense, Solver::lanczos, Solver::chebyshev, Solver::multilevel};
}

template <class Scalar>
Matrix dense(const Eigen::SparseMatrix<Scalar>& sparse) {
  Matrix matrix = Matrix::Zero(sparse.rows(), sparse.cols());
  for (Index j = 0; j < sparse.cols(); ++j) {
    for (typename Eigen::SparseMatrix<Scalar>::InnerIterator entry(sparse, j); entry; ++entry) {
      matrix(entry.row(), j) = entry.value();
    }
  }
  return matrix;
}

}  // namespace spectral::test
