#include "checks.hpp"
#include "dense_oracle.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

using Values = std::vector<double>;

/// The eigenvalues of L = D - W for a cycle. All but the ends come twice.
Values cycle_values(int size) {
  Values values(size);
  for (int j = 0; j < size; ++j) values[j] = 2 - 2 * std::cos(2 * std::numbers::pi * j / size);
  return values;
}

Values sums_of(const Values& a, const Values& b) {
  Values sums;
  for (const double x : a) {
    for (const double y : b) sums.push_back(x + y);
  }
  return sums;
}

Values scaled_by(double factor, Values values) {
  for (double& value : values) value *= factor;
  return values;
}

/// Every solver must find the lowest `count` of `values`, each copy with its own eigenvector.
void check_every_solver(const Matrix& graph, const AnyLaplacian& laplacian, int count,
                        Values values) {
  std::sort(values.begin(), values.end());
  values.resize(count);
  const DenseOracle oracle(graph, laplacian);
  for (const Solver solver : all_solvers()) {
    for (const double tolerance : {1e-2, 1e-8}) {
      CAPTURE(name(solver), tolerance, policy_name(laplacian), count);
      const auto spectrum =
          pipeline_of({.laplacian = laplacian})
              .embed_affinity(graph, count, {.tolerance = tolerance, .solver = solver});

      CHECK(difference(spectrum.eigenvalues(), on_a_line(values), {tolerance, 1e-13}) == none);
      CHECK(oracle.eigenvector_error(spectrum.eigenvectors(), tolerance) == none);
      CHECK((solver == Solver::automatic || spectrum.report().solver == solver));
    }
  }
}

/// In a regular graph the normalised Laplacians are L divided by the degree.
void check_regular_graph(const Matrix& graph, int count, const Values& values) {
  check_every_solver(graph, UnnormalizedLaplacian{}, count, values);
  check_every_solver(graph, SymmetricLaplacian{}, count, scaled_by(1 / graph.col(0).sum(), values));
}

}  // namespace

TEST_CASE("Every solver finds both copies of a cycle's eigenvalues") {
  check_regular_graph(cycle(200), 5, cycle_values(200));
}

TEST_CASE("Every solver finds the fourfold eigenvalues of a torus") {
  const Matrix torus = product_of(cycle(14), cycle(14));
  const Values values = sums_of(cycle_values(14), cycle_values(14));

  check_regular_graph(torus, 9, values);
  check_regular_graph(torus, 3, values);  // stops amid the copies
}

TEST_CASE("Every solver finds a single eigenvalue below one with very many copies") {
  // Cliques in a row, each joined to all of the next.
  for (const std::vector<int>& sizes : {std::vector{46, 47, 44, 45, 45}, {40, 53, 46, 50, 38}}) {
    const Labels group = groups_of(sizes);
    const auto n = static_cast<int>(group.size());
    const Matrix graph = tabulate(n, n, [&](int i, int j) {
      return i != j && std::abs(group[i] - group[j]) <= 1 ? 1.0 : 0.0;
    });
    const Eigen::VectorXd values = DenseOracle(graph, UnnormalizedLaplacian{}).eigenvalues();
    check_every_solver(graph, UnnormalizedLaplacian{}, 4, Values(values.begin(), values.end()));
  }
}

TEST_CASE("Every solver finds the sevenfold eigenvalue of a hypercube") {
  Values values{0};
  for (int axis = 0; axis < 7; ++axis) values = sums_of(values, {0, 2});

  check_regular_graph(hypercube(7), 10, values);
}

TEST_CASE("Every solver finds the eigenvalues of each of several equal components") {
  check_regular_graph(copies_of(cycle(40), 4), 13, sums_of(cycle_values(40), {0, 0, 0, 0}));
}

TEST_CASE("Every solver finds the pairs of eigenvalues of a ring of cliques") {
  // Each eigenvalue c of the ring gives the lower root of x^2 - (size + c) x + c.
  constexpr int size = 12;
  for (const double link : {1.0, 1e-3}) {
    CAPTURE(link);
    Values values = scaled_by(link, cycle_values(12));
    for (double& c : values) c = 2 * c / (size + c + std::sqrt((size + c) * (size + c) - 4 * c));

    check_every_solver(ring_of_cliques(12, size, link), UnnormalizedLaplacian{}, 12, values);
  }
}

TEST_CASE("Every solver copes when nearly all eigenvalues are equal") {
  SECTION("clique") { check_regular_graph(clique(100), 5, {0, 100, 100, 100, 100}); }
  SECTION("star") {
    for (const AnyLaplacian& laplacian : textbook_laplacians())
      check_every_solver(star(150), laplacian, 8, {0, 1, 1, 1, 1, 1, 1, 1});
  }
}

TEST_CASE("The small gaps of a large grid are resolved") {
  constexpr int width = 200;
  constexpr int height = 150;
  // A path has the lower half of the eigenvalues of a cycle of twice its length.
  Values across = cycle_values(2 * width);
  Values down = cycle_values(2 * height);
  across.resize(8);
  down.resize(8);
  Values values = sums_of(across, down);
  std::sort(values.begin(), values.end());
  values.resize(8);

  const SpectralClustering pipeline{GridGraph{width, height}, Unweighted{},
                                    UnnormalizedLaplacian{}};
  for (const double tolerance : {1e-2, 1e-8}) {
    const auto spectrum = pipeline.embed(lattice(width * height, 1), 8, {.tolerance = tolerance});
    CHECK(difference(spectrum.eigenvalues(), on_a_line(values), {tolerance, 1e-15}) == none);
  }
}

TEST_CASE("Separate cycles are the clusters, for every seed and clusterer") {
  const Eigen::SparseMatrix<double> graph = copies_of(cycle(30), 40).sparseView();
  for (const AnyClusterer& clusterer : all_clusterers()) {
    for (const std::uint64_t seed : {0, 1, 2}) {
      CAPTURE(policy_name(clusterer), seed);
      CHECK(pipeline_of({.clusterer = clusterer}).fit_affinity(graph, 40, {.seed = seed}).labels ==
            groups_of(std::vector(40, 30)));
    }
  }
}

TEST_CASE("Random small graphs match the dense oracle") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Rng rng(seed);
    const int n = rng.between(2, 120);
    const int k = rng.between(1, std::min(n, 10));
    const Matrix graph =
        reweighted(planted({n}, rng.log_uniform(0.02, 1), 0, Rng(seed, 1)), 0.01, Rng(seed, 2));
    const AnyLaplacian laplacian = rng.pick(named_laplacians());
    const Solver solver = rng.pick(all_solvers());
    CAPTURE(seed, n, k, policy_name(laplacian), name(solver));

    const auto result =
        pipeline_of({.laplacian = laplacian}).fit_affinity(graph, k, {.solver = solver});
    CHECK(broken_promise(result, n) == none);
    CHECK(DenseOracle(graph, laplacian).eigenvalue_error(result.eigenvalues, 0.01) == none);
  }
}

TEST_CASE("The reported residual is the true one") {
  const Matrix graph = reweighted(planted({100, 100}, 0.1, 0.01), 0.1);
  const Matrix laplacian = dense(SymmetricLaplacian{}.matrix(graph));
  for (const Solver solver : all_solvers()) {
    CAPTURE(name(solver));
    const auto spectrum =
        SpectralClustering<SymmetricLaplacian>{}.embed_affinity(graph, 4, {.solver = solver});
    const Matrix vectors = spectrum.eigenvectors();
    const Matrix residuals = laplacian * vectors - vectors * spectrum.eigenvalues().asDiagonal();

    CHECK(spectrum.report().residual ==
          Approx(residuals.colwise().norm().maxCoeff()).epsilon(0.01).margin(1e-6));
  }
}

}  // namespace spectral::test
