#include "checks.hpp"
#include "dense_oracle.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

TEST_CASE("A spectrum holds the eigenpairs of each named Laplacian") {
  const Matrix graph = reweighted(planted({50, 40, 60}, 0.3, 0.02), 0.1);
  for (const AnyLaplacian& laplacian : named_laplacians()) {
    CAPTURE(policy_name(laplacian));
    const Spectrum<double> spectrum =
        pipeline_of({.laplacian = laplacian}).embed_affinity(graph, 6, {.tolerance = 1e-8});
    const DenseOracle oracle(graph, laplacian);

    REQUIRE(spectrum.eigenvalues().size() == 6);
    REQUIRE(spectrum.eigenvectors().cols() == 6);
    CHECK(oracle.eigenvalue_error(spectrum.eigenvalues(), 1e-8) == none);
    CHECK(oracle.eigenvector_error(spectrum.eigenvectors(), 1e-8) == none);
  }
}

TEST_CASE("Eigenvectors are in the order of the caller's rows") {
  const Matrix points = uniform_points(200, 2);
  const SpectralClustering pipeline{KnnGraph{.neighbors = 8}, Gaussian{}, SymmetricLaplacian{}};
  const DenseOracle oracle(dense(pipeline.affinity(points)), SymmetricLaplacian{});

  CHECK(oracle.eigenvector_error(pipeline.embed(points, 5).eigenvectors(), 0.01) == none);
}

TEST_CASE("One spectrum is labelled for several counts and clusterers") {
  const Matrix pair = blobs({50, 50}, {.apart = 9});
  // The data is a temporary, which the spectrum must not refer to.
  const auto spectrum =
      SpectralClustering<Gaussian, FullGraph>{}.embed(stacked(pair, pair.array() + 12), 8);

  CHECK(spectrum.label(1).labels == groups_of({200}));
  CHECK(spectrum.label(4).labels == groups_of({50, 50, 50, 50}));
  for (const AnyClusterer& clusterer : all_clusterers()) {
    CAPTURE(policy_name(clusterer));
    const auto result = spectrum.label(4, clusterer);
    CHECK(result.labels == groups_of({50, 50, 50, 50}));
    CHECK(result.report.clusterer == policy_name(clusterer));
  }
  for (int k = 1; k <= 8; ++k) {
    const auto result = spectrum.label(k);
    CHECK(result.clusters == k);
    CHECK(broken_promise(result, 200) == none);
  }
}

TEST_CASE("Labelling a spectrum gives what a fit gives") {
  const Matrix points = uniform_points(400, 2);
  const SpectralClustering<KMeans> pipeline;

  CHECK(pipeline.embed(points, 7, {.seed = 5}).label(7).labels ==
        pipeline.fit(points, 7, {.seed = 5}).labels);
}

TEST_CASE("A rule chooses from a spectrum") {
  const auto spectrum = SpectralClustering{}.embed_affinity(ring_of_cliques(5, 12), 10);

  CHECK(spectrum.label(Eigengap{.min = 2, .max = 9}).clusters == 5);
  CHECK(spectrum.label(AutoK{.min = 1, .max = 9}, KMeans{}).labels ==
        groups_of({12, 12, 12, 12, 12}));
}

TEST_CASE("Labelling a spectrum does not solve again") {
  const auto spectrum = SpectralClustering{}.embed(uniform_points(200, 2), 5);
  std::vector<Stage> stages;
  const Options watched{.progress = [&](Progress progress) {
    stages.push_back(progress.stage);
    return true;
  }};

  CHECK(spectrum.label(3, KMeans{}, watched).clusters == 3);
  CHECK(!stages.empty());
  CHECK(stages == std::vector<Stage>(stages.size(), Stage::label));
}

TEST_CASE("A spectrum refuses more clusters than it was solved for") {
  const auto spectrum = SpectralClustering{}.embed(uniform_points(50, 2), 4);

  CHECK_REJECTS("at most 4", spectrum.label(5));
  CHECK_REJECTS("at most 4", spectrum.label(AutoK{.min = 1, .max = 9}));
  CHECK_REJECTS("k is 0", spectrum.label(0));
}

}  // namespace spectral::test
