#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

namespace {

/// The mean of each cluster's rows in the embedding.
Matrix centers_of(const Result<double>& result) {
  Matrix centers = Matrix::Zero(result.clusters, result.clusters);
  for (int i = 0; i < std::ssize(result.labels); ++i) {
    centers.row(result.labels[i]) +=
        result.embedding.row(i) / result.report.sizes[result.labels[i]];
  }
  return centers;
}

double inertia_of(const Result<double>& result) {
  return (Matrix(result.embedding) - select_rows(centers_of(result), result.labels)).squaredNorm();
}

}  // namespace

TEST_CASE("Every clusterer finds many groups of unequal size") {
  std::vector<int> sizes(30);
  std::vector<Matrix> cliques(30);
  for (int c = 0; c < 30; ++c) cliques[c] = clique(sizes[c] = 5 + c % 7 * 4);
  Matrix graph = disjoint(cliques);
  for (int c = 0, first = 0; c < 29; ++c) {
    first += sizes[c];
    join(graph, first - 1, first, 0.1);
  }

  for (const AnyLaplacian& laplacian : textbook_laplacians()) {
    const auto spectrum = pipeline_of({.laplacian = laplacian}).embed_affinity(graph, 30);
    for (const AnyClusterer& clusterer : all_clusterers()) {
      CAPTURE(policy_name(laplacian), policy_name(clusterer));
      CHECK(spectrum.label(30, clusterer).labels == groups_of(sizes));
    }
  }
}

TEST_CASE("Every clusterer finds a small group among many points") {
  const SpectralClustering pipeline{KnnGraph{.neighbors = 10}, Unweighted{}, SymmetricLaplacian{}};
  const auto spectrum = pipeline.embed(blobs({15'000, 15, 15'000}, {.apart = 20}), 3);
  for (const AnyClusterer& clusterer : all_clusterers()) {
    CAPTURE(policy_name(clusterer));
    CHECK(spectrum.label(3, clusterer).report.sizes == std::vector{15'000, 15, 15'000});
  }
}

TEST_CASE("No clusterer leaves a cluster empty on unevenly spaced points") {
  const Matrix points = tabulate(12, 1, [](int i, int) { return i < 11 ? std::pow(i, 1.5) : 60; });
  for (const AnyClusterer& clusterer : all_clusterers()) {
    CAPTURE(policy_name(clusterer));
    const auto result = pipeline_of({.clusterer = clusterer}).fit(points, 4);
    CHECK(result.clusters == 4);
    CHECK(broken_promise(result, 12) == none);
  }
}

TEST_CASE("KMeans ends with every row at its nearest centre") {
  const auto result =
      SpectralClustering<RandomWalkLaplacian, KMeans>{}.fit(uniform_points(400, 2), 7);
  const Matrix centers = centers_of(result);
  Labels nearest(400);
  for (int i = 0; i < 400; ++i)
    (centers.rowwise() - result.embedding.row(i)).rowwise().squaredNorm().minCoeff(&nearest[i]);

  CHECK(result.labels == nearest);
}

TEST_CASE("More restarts of KMeans find tighter clusters") {
  const auto spectrum = SpectralClustering<SymmetricLaplacian>{}.embed(uniform_points(400, 3), 15);
  double once = 0;
  double often = 0;
  for (const std::uint64_t seed : {0, 1, 2, 3, 4}) {
    once += inertia_of(spectrum.label(15, KMeans{.restarts = 1}, Options{.seed = seed}));
    often += inertia_of(spectrum.label(15, KMeans{.restarts = 20}, Options{.seed = seed}));
  }

  CHECK(often < once);
}

TEST_CASE("KMeans follows the seed, and PivotedQr needs none") {
  const auto spectrum = SpectralClustering<SymmetricLaplacian>{}.embed(uniform_points(400, 3), 15);
  const auto labels = [&](const AnyClusterer& clusterer, std::uint64_t seed) {
    return spectrum.label(15, clusterer, Options{.seed = seed}).labels;
  };

  CHECK(labels(KMeans{.restarts = 1}, 1) == labels(KMeans{.restarts = 1}, 1));
  CHECK(labels(KMeans{.restarts = 1}, 1) != labels(KMeans{.restarts = 1}, 2));
  CHECK(labels(PivotedQr{}, 1) == labels(PivotedQr{}, 2));
}

TEST_CASE("KMeans needs a restart") {
  CHECK_REJECTS("KMeans::restarts is 0",
                SpectralClustering{KMeans{.restarts = 0}}.fit(blobs({10, 10}), 2));
}

}  // namespace spectral::test
