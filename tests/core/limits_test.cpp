#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

/// As many rows as asked for, all in the memory of one number.
auto phantom_rows(Index rows) {
  static const double value = 1;
  using Steps = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  return Eigen::Map<const Matrix, 0, Steps>(&value, rows, 1, Steps(0, 0));
}

constexpr std::uint64_t mebibyte = 1U << 20U;
const Options eight_gibibytes{.memory_limit = 8192 * mebibyte};

}  // namespace

TEST_CASE("Options out of range are named") {
  const auto fit_with = [](const Options& options) {
    return SpectralClustering{}.fit(blobs({5, 5}), 2, options);
  };

  CHECK_REJECTS("Options::threads is -1", fit_with({.threads = -1}));
  CHECK_REJECTS("Options::tolerance is 0;", fit_with({.tolerance = 0}));
  CHECK_REJECTS("Options::tolerance is 0.5", fit_with({.tolerance = 0.5}));
  CHECK_REJECTS("Options::tolerance is nan", fit_with({.tolerance = not_a_number}));
}

TEST_CASE("The ends of the options' ranges are allowed") {
  const Matrix points = blobs({100, 100});
  for (const Options& options :
       {Options{.threads = 1'000'000}, Options{.tolerance = 1e-10}, Options{.tolerance = 0.1}}) {
    CHECK(SpectralClustering{}.fit(points, 2, options).labels == groups_of({100, 100}));
  }
}

TEST_CASE("Too many points are refused before any is read") {
  CHECK_REJECTS("3000000000 rows; it must have from 1 to 1000000000",
                SpectralClustering{}.fit(phantom_rows(3'000'000'000), 2));
  CHECK_FAILS_WITH(MemoryLimitError, "500000000 points",
                   SpectralClustering{}.fit(phantom_rows(500'000'000), 2, eight_gibibytes));
}

TEST_CASE("A graph that cannot fit is refused with the size that it needs") {
  const Matrix points = uniform_points(100'000, 2);

  // 8 bytes for each of 10^10 pairs.
  CHECK_FAILS_WITH(
      MemoryLimitError, "needs 74.51 GiB of memory, over the limit of 8 GiB",
      SpectralClustering{FullGraph{}, Gaussian{.sigma = 1}}.fit(points, 2, eight_gibibytes));
  CHECK_FAILS_WITH(MemoryLimitError, "needs 74.51 GiB",
                   SpectralClustering{EpsilonGraph{.radius = 2}}.fit(points, 2, eight_gibibytes));
  CHECK_FAILS_WITH(MemoryLimitError, "a smaller radius",
                   SpectralClustering{EpsilonGraph{.radius = 0.3}}.fit(points, 2, eight_gibibytes));
  CHECK_FAILS_WITH(
      MemoryLimitError, "fewer neighbours",
      SpectralClustering{KnnGraph{.neighbors = 50'000}}.fit(points, 2, eight_gibibytes));
}

TEST_CASE("Too many clusters for the memory are refused, whatever the solver") {
  const Matrix points = uniform_points(5000, 2);
  const SpectralClustering<SymmetricLaplacian> solving;
  for (const Solver solver :
       {Solver::automatic, Solver::dense, Solver::lanczos, Solver::chebyshev, Solver::multilevel}) {
    CAPTURE(name(solver));
    CHECK_FAILS_WITH(MemoryLimitError, "fewer clusters",
                     solving.fit(points, 500, {.solver = solver, .memory_limit = 16 * mebibyte}));
  }
  CHECK_FAILS_WITH(MemoryLimitError, "fewer clusters",
                   solving.fit_affinity(Eigen::SparseMatrix<double>(100'000, 100'000), 100'000,
                                        eight_gibibytes));
  // The defaults need no eigenvectors for so many.
  CHECK(SpectralClustering{}.fit(points, 500, {.memory_limit = 16 * mebibyte}).clusters == 500);
}

TEST_CASE("The memory limit is the caller's to set") {
  const Matrix graph = clique(600);
  const Matrix wide = normal_points(300, 1000);

  CHECK_FAILS_WITH(MemoryLimitError, "raise Options::memory_limit",
                   SpectralClustering{}.fit_affinity(graph, 1, {.memory_limit = mebibyte}));
  CHECK_FAILS_WITH(MemoryLimitError, "a copy of the points",
                   SpectralClustering{}.fit(cosine(wide), 1, {.memory_limit = mebibyte}));
  CHECK(SpectralClustering{}.fit_affinity(graph, 1, {.memory_limit = 8 * mebibyte}).clusters == 1);
}

}  // namespace spectral::test
