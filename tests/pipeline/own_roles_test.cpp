// Solvers and rules for k as policies.

#include <Eigen/Eigenvalues>

#include "checks.hpp"
#include "dense_oracle.hpp"
#include "graphs.hpp"

namespace spectral::test {
namespace {

struct SpoiledSolver {
  std::function<void(Eigen::VectorXd& values, Matrix& vectors)> spoil = [](auto&, auto&) {};

  [[nodiscard]] Eigenpairs solve(const Eigenproblem& problem) const {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> all(dense(problem.matrix()));
    Eigen::VectorXd values = all.eigenvalues();
    Matrix vectors = all.eigenvectors();
    spoil(values, vectors);
    return problem.pairs_from(values, vectors);
  }
};

// Counts the eigenvalues below a bar.
struct BelowBar {
  int min = 1;
  int max = 10;
  int bias = 0;

  [[nodiscard]] int choose(const Counting& counting) const {
    counting.solve(counting.most, counting.most);
    return bias + static_cast<int>(
                      (counting.solved.pairs.values.head(counting.most).array() < 0.3).count());
  }
};

}  // namespace

TEST_CASE("A named solver, built in or the caller's, gives the eigenvalues of the oracle") {
  using AnySolver =
      std::variant<DenseSolver, LanczosSolver, ChebyshevSolver, MultilevelSolver, SpoiledSolver>;
  const Matrix graph = planted({50, 50, 50}, 0.5, 0.02);
  const Eigen::VectorXd expected = DenseOracle(graph, RandomWalkLaplacian{}).eigenvalues().head(3);
  const std::vector<std::pair<AnySolver, Solver>> solvers{{DenseSolver{}, Solver::dense},
                                                          {LanczosSolver{}, Solver::lanczos},
                                                          {ChebyshevSolver{}, Solver::chebyshev},
                                                          {MultilevelSolver{}, Solver::multilevel},
                                                          {SpoiledSolver{}, Solver::automatic}};
  for (const auto& [solver, method] : solvers) {
    const auto result = SpectralClustering{solver, RandomWalkLaplacian{}}.fit_affinity(
        graph, 3, {.tolerance = 1e-8});
    CHECK(result.labels == groups_of({50, 50, 50}));
    CHECK(result.report.solver == method);
    CHECK(difference(result.eigenvalues, expected, {.absolute = 1e-7}) == none);
  }
}

TEST_CASE("What a caller's solver returns is checked") {
  const auto fit = [](const SpoiledSolver& solver) {
    return SpectralClustering{solver}.fit_affinity(barbell(), 2);
  };
  CHECK_FAILS_WITH(ConvergenceError, "residual",
                   fit({[](auto& values, auto&) { values[1] += 0.3; }}));
  CHECK_FAILS_WITH(ConvergenceError, "orthonormal",
                   fit({[](auto&, auto& vectors) { vectors.col(1) = vectors.col(0); }}));
  CHECK_FAILS_WITH(ConvergenceError, "orthonormal",
                   fit({[](auto&, auto& vectors) { vectors(3, 1) = not_a_number; }}));
  CHECK_REJECTS("at least 2", fit({[](auto& values, auto&) { values.resize(1); }}));
}

TEST_CASE("A caller's rule chooses k, as an argument or as a policy, and is checked") {
  const Matrix graph = ring_of_cliques(5, 10);
  CHECK(SpectralClustering{}.fit_affinity(graph, BelowBar{}).clusters == 5);
  CHECK(SpectralClustering{BelowBar{}}.fit_affinity(graph).clusters == 5);
  CHECK(SpectralClustering{BelowBar{}}.fit_affinity(graph, 3).clusters == 3);
  CHECK_REJECTS("the rule chose 15",
                SpectralClustering{}.fit_affinity(graph, BelowBar{.bias = 10}));
}

}  // namespace spectral::test
