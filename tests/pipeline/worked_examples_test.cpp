#include <set>

#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

// The examples of U. von Luxburg, A Tutorial on Spectral Clustering (2007).

namespace {

Matrix four_gaussians(double deviation) {
  return deviation * blobs({50, 50, 50, 50}, {.dimensions = 1, .apart = 2 / deviation});
}

Matrix moons_and_cloud() {
  const Matrix cloud = (0.4 * normal_points(30, 2)).rowwise() + Eigen::RowVector2d(2.6, 1.6);
  return stacked(moons(80, 160, 0.03), cloud);
}

/// The components that the upper moon, the lower moon and the cloud lie in.
struct Pieces {
  std::set<int> upper, lower, cloud;

  explicit Pieces(const AnyGraph& graph) {
    const Labels of =
        components_of(dense(pipeline_of({Unweighted{}, graph}).affinity(moons_and_cloud())));
    upper = {of.begin(), of.begin() + 80};
    lower = {of.begin() + 80, of.begin() + 240};
    cloud = {of.begin() + 240, of.end()};
  }
};

bool overlap(const std::set<int>& a, const std::set<int>& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

}  // namespace

TEST_CASE("Four Gaussians: the 10-NN graph has four zero eigenvalues, with indicator vectors") {
  for (const AnyLaplacian& laplacian :
       std::vector<AnyLaplacian>{UnnormalizedLaplacian{}, RandomWalkLaplacian{}}) {
    CAPTURE(policy_name(laplacian));
    const auto spectrum = pipeline_of({Gaussian{.sigma = 1}, KnnGraph{.neighbors = 10}, laplacian})
                              .embed(four_gaussians(0.15), 5);
    const Matrix vectors = spectrum.eigenvectors().leftCols(4);
    const Matrix firsts = select_rows(vectors, {0, 50, 100, 150});

    CHECK(difference(spectrum.eigenvalues().head(4), Matrix::Zero(4, 1)) == none);
    CHECK(spectrum.eigenvalues()[4] > 1e-3);
    CHECK(difference(vectors, repeated(firsts, 50)) == none);
    CHECK(firsts.count() == 4);
    CHECK(spectrum.label(4).labels == groups_of({50, 50, 50, 50}));
  }
}

TEST_CASE("Four Gaussians: the full graph has one zero, yet four vectors give the groups") {
  for (const AnyLaplacian& laplacian : textbook_laplacians()) {
    CAPTURE(policy_name(laplacian));
    const auto result = pipeline_of({Gaussian{.sigma = 1}, FullGraph{}, laplacian, KMeans{}})
                            .fit(four_gaussians(0.15), 4);

    CHECK(result.eigenvalues[0] == 0);
    CHECK(result.eigenvalues[1] > 1e-3);
    CHECK(result.labels == groups_of({50, 50, 50, 50}));
  }
}

TEST_CASE("Four Gaussians: the gap after the fourth eigenvalue fades as they widen") {
  const SpectralClustering pipeline{Gaussian{.sigma = 1}, FullGraph{}, RandomWalkLaplacian{}};
  const auto gap = [&](double deviation) {
    return pipeline.fit(four_gaussians(deviation), 4).report.gap;
  };

  CHECK(pipeline.fit(four_gaussians(0.15), Eigengap{}).clusters == 4);
  CHECK(gap(0.15) > gap(0.5));
  CHECK(gap(0.5) > gap(1));
  CHECK(gap(1) < gap(0.15) / 2);
}

TEST_CASE("Moons and cloud: the epsilon graph joins each moon, and leaves the cloud in pieces") {
  const Pieces pieces(EpsilonGraph{.radius = 0.2});

  CHECK(pieces.upper.size() == 1);
  CHECK(pieces.lower.size() == 1);
  CHECK(pieces.cloud.size() > 5);
}

TEST_CASE("Moons and cloud: the kNN graph links the cloud to a moon") {
  const Pieces pieces(KnnGraph{.neighbors = 10});

  CHECK(pieces.cloud.size() == 1);
  CHECK(overlap(pieces.cloud, pieces.lower));
}

TEST_CASE("Moons and cloud: the mutual kNN graph keeps the three apart") {
  const Pieces pieces(MutualKnnGraph{.neighbors = 10});

  CHECK(!overlap(pieces.cloud, pieces.lower));
  CHECK(!overlap(pieces.cloud, pieces.upper));
  CHECK(!overlap(pieces.lower, pieces.upper));
  CHECK(SpectralClustering{MutualKnnGraph{.neighbors = 10}}.fit(moons_and_cloud(), 3).labels ==
        groups_of({80, 160, 30}));
}

TEST_CASE("Moons and cloud: the defaults find the three") {
  CHECK(adjusted_rand(SpectralClustering{}.fit(moons_and_cloud(), 3).labels,
                      groups_of({80, 160, 30})) > 0.97);
}

}  // namespace spectral::test
