#include "trials.hpp"

namespace spectral::test {

TEST_CASE("Hundreds of clusters are found without eigenvectors, with k given or not") {
  std::vector<int> power_law;
  for (int c = 1; c <= 150; ++c) power_law.push_back(5 + 600 / c);
  for (const std::vector<int>& sizes :
       {std::vector<int>(200, 12), std::vector<int>(400, 5), power_law}) {
    CAPTURE(sizes.size());
    const Matrix points = scattered_groups(sizes, 40, 1.5, Rng(1));
    const auto k = static_cast<int>(sizes.size());
    const auto given = SpectralClustering{}.fit(points, k);
    CHECK(broken_promise(given, rows_in(points)) == none);
    CHECK(given.clusters == k);
    CHECK(score(given.labels, sizes) > 0.97);
    CHECK(given.eigenvalues.size() == 1);

    const auto chosen = SpectralClustering{}.fit(points, AutoK{1, 2 * k});
    CHECK(chosen.clusters == Approx(k).epsilon(0.1));
    CHECK(score(chosen.labels, sizes) > 0.95);
  }
}

TEST_CASE("Many clusters that overlap are not lumped into a few, even if they outnumber max") {
  const auto chosen = [](int k, int each, double apart, int most) {
    const std::vector<int> sizes(k, each);
    const Matrix points = scattered_groups(sizes, 32, apart, Rng(1));
    return score(SpectralClustering{}.fit(points, AutoK{2, most}).labels, sizes);
  };
  CHECK(chosen(600, 8, 1.1, 900) > 0.65);
  CHECK(chosen(600, 20, 1.1, 700) > 0.75);
  CHECK(chosen(600, 8, 0.9, 700) > 0.25);
  CHECK(chosen(1500, 20, 0.9, 1600) > 0.25);
}

TEST_CASE("Dozens of small components do not take the clusters of an even cut") {
  const Matrix graph = disjoint({ring_of_cliques(350, 6), copies_of(clique(5), 50)});
  const std::vector<int> sizes = SpectralClustering{}.fit_affinity(graph, 70).report.sizes;
  CHECK(std::ranges::count(sizes, 5) < 5);
}

TEST_CASE("Centroids mend the borders of many noisy clusters") {
  const std::vector<int> sizes(100, 12);
  CHECK(worst_score([&](std::uint64_t seed) { return scattered_groups(sizes, 24, 1.2, Rng(seed)); },
                    sizes, 3) > 0.885);
}

TEST_CASE("A grid of many blobs is found in the plane") {
  const std::vector<int> sizes(144, 120);  // enough for several threads to knit
  const Matrix points = repeated(lattice(144, 2), 120) + 0.12 * normal_points(144 * 120, 2);
  const auto given = SpectralClustering{}.fit(points, 144, {.threads = 3});
  CHECK(score(given.labels, sizes) > 0.99);
  CHECK(SpectralClustering{}.fit(points, 144, {.threads = 1}).labels == given.labels);
  CHECK(score(SpectralClustering{}.fit(points, AutoK{2, 300}).labels, sizes) > 0.97);
}

TEST_CASE("Many communities are found in a network, and lone vertices take none") {
  const Matrix graph = disjoint({ring_of_cliques(100, 6), isolated(30)});
  const std::vector<int> sizes(100, 6);
  CHECK(score(SpectralClustering{}.fit_affinity(graph, 100).labels, sizes) == 1);
  CHECK(score(SpectralClustering{}.fit_affinity(graph, AutoK{2, 200}).labels, sizes) == 1);
}

TEST_CASE("More clusters than stand out are of even size") {
  const auto result = SpectralClustering{}.fit(uniform_points(8000, 2), 80);
  CHECK(std::ranges::max(result.report.sizes) < 300);
  CHECK(std::ranges::min(result.report.sizes) >= 10);
}

TEST_CASE("A few clusters are found however many are allowed") {
  const std::vector<int> sizes(5, 300);
  CHECK(score(SpectralClustering{}.fit(cosine(voices(sizes)), AutoK{1, 300}).labels, sizes) == 1);
  CHECK(SpectralClustering{}.fit(normal_points(1500, 20), AutoK{1, 300}).clusters == 1);
}

TEST_CASE("A named Laplacian or clusterer gets all k eigenvectors") {
  const Matrix graph = ring_of_cliques(70, 5);
  CHECK(SpectralClustering<SymmetricLaplacian>{}.fit_affinity(graph, 70).embedding.cols() == 70);
  CHECK(SpectralClustering<PivotedQr>{}.fit_affinity(graph, 70).eigenvalues.size() == 70);
}

}  // namespace spectral::test
