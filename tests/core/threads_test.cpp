#include <thread>

#include "checks.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

namespace {

/// Names the first way in which two fits are not the same to the last bit.
std::string disagreement(const Result<double>& a, const Result<double>& b) {
  if (a.labels != b.labels) return "labels";
  if (a.confidence != b.confidence) return "confidence";
  if (a.report.ncut != b.report.ncut || a.report.recall != b.report.recall) return "report";
  return difference(a.embedding, b.embedding, {0, 0}) +
         difference(a.eigenvalues, b.eigenvalues, {0, 0});
}

/// The points have no clusters, so that the smallest change moves some border.
std::string effect_of_threads(const Choice& choice, const Matrix& points, Options options = {}) {
  options.threads = 1;
  const auto serial = pipeline_of(choice).fit(points, 6, options);
  options.threads = 2;
  return disagreement(serial, pipeline_of(choice).fit(points, 6, options));
}

struct Mishap : std::runtime_error {
  Mishap() : std::runtime_error("the caller's own") {}
};

struct ThrowingGraph {
  [[nodiscard]] std::vector<Edge> edges(Geometry& /*geometry*/) const { throw Mishap(); }
};

struct ThrowingLaplacian {
  [[nodiscard]] Pencil pencil(const Graph& /*graph*/) const { throw Mishap(); }
};

struct ThrowingClusterer {
  [[nodiscard]] std::vector<int> label(const Embedding& /*embedding*/) const { throw Mishap(); }
};

}  // namespace

TEST_CASE("The thread count changes nothing, whatever the graph") {
  for (const AnyGraph& graph : point_graphs()) {
    CAPTURE(policy_name(graph));
    CHECK(effect_of_threads({.graph = graph}, uniform_points(1500, 2)) == none);
    CHECK(effect_of_threads({.graph = graph}, uniform_points(700, 20)) == none);
  }
}

TEST_CASE("The thread count changes nothing, whatever the solver") {
  for (const Solver solver : {Solver::lanczos, Solver::chebyshev, Solver::multilevel}) {
    CAPTURE(name(solver));
    CHECK(effect_of_threads({}, uniform_points(3000, 5), {.solver = solver}) == none);
  }
}

TEST_CASE("The thread count changes nothing, whatever the clusterer") {
  for (const AnyClusterer& clusterer : all_clusterers()) {
    CAPTURE(policy_name(clusterer));
    CHECK(effect_of_threads({.clusterer = clusterer}, uniform_points(10'000, 2)) == none);
  }
}

TEST_CASE("The thread count changes nothing on a large input") {
  CHECK(effect_of_threads({}, uniform_points(100'000, 2)) == none);
}

TEST_CASE("The thread count changes nothing in an approximate search") {
  const Matrix points = flat_cloud(8000, 32);
  const Options options{.search = Search::approximate};

  REQUIRE(SpectralClustering{}.embed(points, 1, options).report().search == Search::approximate);
  CHECK(effect_of_threads({}, points, options) == none);
}

TEST_CASE("Threads may fit with one pipeline at the same time") {
  const SpectralClustering<KMeans> pipeline;
  const std::vector<Matrix> inputs{uniform_points(2000, 2), uniform_points(600, 20),
                                   uniform_points(50, 3)};
  std::vector<Result<double>> results(6);
  std::vector<std::thread> threads(6);
  for (int t = 0; t < 6; ++t) {
    threads[t] = std::thread(
        [&, t] { results[t] = pipeline.fit(inputs[t % 3], 4, {.threads = 1 + t % 2}); });
  }
  for (std::thread& thread : threads) thread.join();

  for (int t = 0; t < 6; ++t)
    CHECK(disagreement(results[t], pipeline.fit(inputs[t % 3], 4)) == none);
}

TEST_CASE("A kernel may itself run a fit") {
  const PairKernel nested{[](int i, int) {
    return i % 500 == 0
               ? SpectralClustering{}.fit(uniform_points(600, 2), 2, {.threads = 2}).clusters
               : 2;
  }};
  const Matrix points = lattice(2000, 1);
  const auto weights =
      SpectralClustering{nested, GridGraph{.width = 2000}}.affinity(points, {.threads = 2});

  CHECK(weights.sum() == 2 * 2 * 1999);
}

TEST_CASE("The caller's exceptions come back from every role, and from parallel loops") {
  const Matrix points = uniform_points(1000, 2);
  const PairKernel kernel{[](int, int j) { return j > 900 ? throw Mishap() : 1.0; }};
  const auto metric = [](const auto& a, const auto& b) {
    return a[0] > 0.9 ? throw Mishap() : std::abs(a[0] - b[0]);
  };

  for (const int threads : {1, 2}) {
    const Options options{.threads = threads};
    for (const AnyGraph& graph : point_graphs()) {
      CAPTURE(threads, policy_name(graph));
      CHECK_THROWS_AS((SpectralClustering{kernel, graph}.fit(points, 2, options)), Mishap);
      CHECK_THROWS_AS(SpectralClustering{graph}.fit(with_metric(points, metric), 2, options),
                      Mishap);
    }
    CHECK_THROWS_AS(SpectralClustering<ThrowingGraph>{}.fit(points, 2, options), Mishap);
    CHECK_THROWS_AS(SpectralClustering<ThrowingLaplacian>{}.fit(points, 2, options), Mishap);
    CHECK_THROWS_AS(SpectralClustering<ThrowingClusterer>{}.fit(points, 2, options), Mishap);
  }
}

}  // namespace spectral::test
