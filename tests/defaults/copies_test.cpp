#include "brute_force.hpp"
#include "checks.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

TEST_CASE("Copies of the points do not hide their groups") {
  const auto result = SpectralClustering{}.fit(repeated(blobs({30, 30}), 12), 2);

  CHECK(result.labels == groups_of({360, 360}));
  CHECK(result.report.duplicates == 660);
}

TEST_CASE("Near copies are clustered as exact copies are") {
  for (const Matrix& points :
       {moons(200, 200, 0.07), blobs({200, 200}, {.dimensions = 32, .apart = 5})}) {
    for (const int times : {2, 5, 16, 17, 40}) {
      CAPTURE(points.cols(), times);
      const Matrix exact = repeated(points, times);
      const Matrix close =
          exact + 1e-6 * normal_points(400 * times, static_cast<int>(points.cols()), Rng(2));
      const auto result = SpectralClustering{}.fit(close, 2);

      CHECK(result.labels == SpectralClustering{}.fit(exact, 2).labels);
      CHECK(result.report.duplicates == 400 * (times - 1));
    }
  }
}

TEST_CASE("Near copies are merged where their clumps touch, too") {
  const Matrix points =
      repeated(blobs({200, 200}, {.apart = 4.5}), 10) + 0.015 * normal_points(4000, 2, Rng(2));
  CHECK(adjusted_rand(SpectralClustering{}.fit(points, 2).labels, groups_of({2000, 2000})) > 0.85);
}

TEST_CASE("Near copies are merged whatever form the data has, and in a model") {
  const Matrix points = repeated(moons(100, 100, 0.04), 5) + 1e-6 * normal_points(1000, 2, Rng(2));
  const auto metric = [](const auto& a, const auto& b) { return (a - b).norm(); };
  const Labels truth = groups_of({500, 500});
  const SpectralClustering pipeline;

  CHECK(pipeline.fit(with_metric(points, metric), 2).labels == truth);
  CHECK(pipeline.fit(distances(euclidean_distances(points)), 2).labels == truth);
  CHECK(pipeline.fit(1e200 * points, 2).labels == truth);
  CHECK(pipeline.fit_model(points, 2).predict(points) == truth);
}

TEST_CASE("Clumps are not merged if they could be the clusters, or a graph is named") {
  const Matrix points = repeated(uniform_points(40, 2), 5) + 1e-6 * normal_points(200, 2, Rng(2));
  const auto result = SpectralClustering{}.fit(points, 40);

  CHECK(result.report.duplicates == 0);
  CHECK(result.labels == groups_of(std::vector(40, 5)));
  CHECK(SpectralClustering<KnnGraph>{}.fit(points, 2).report.duplicates == 0);
}

TEST_CASE("Points that chance puts close together on a line are not taken for near copies") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CHECK(SpectralClustering{}.fit(uniform_points(1000, 1, Rng(seed)), 2).report.duplicates == 0);
  }
}

TEST_CASE("Scan lines are not taken for near copies") {
  // Two blocks of 30 lines, each of 200 points.
  const Matrix points = tabulate(12'000, 2, [](int i, int j) {
    const int line = i / 200;
    return j == 0 ? i % 200 : 20 * line + (line < 30 ? 0 : 20);
  });
  const auto result = SpectralClustering{}.fit(points, 2);

  CHECK(result.report.duplicates == 0);
  CHECK(result.labels == groups_of({6000, 6000}));
}

TEST_CASE("Copies share a label under every graph and clusterer") {
  const Matrix points = repeated(uniform_points(40, 2), 3);
  for (const AnyGraph& graph : point_graphs()) {
    for (const AnyClusterer& clusterer : all_clusterers()) {
      CAPTURE(policy_name(graph), policy_name(clusterer));
      const Labels labels =
          pipeline_of({.graph = graph, .clusterer = clusterer}).fit(points, 25).labels;
      Labels of_first_copy(120);
      for (int i = 0; i < 120; ++i) of_first_copy[i] = labels[i - i % 3];
      CHECK(labels == of_first_copy);
    }
  }
}

TEST_CASE("There are no more clusters than distinct points, and the report says why") {
  for (const AnyGraph& graph : point_graphs()) {
    CAPTURE(policy_name(graph));
    const auto one = pipeline_of({.graph = graph}).fit(repeated(normal_points(1, 2), 30), 2);
    const auto three = pipeline_of({.graph = graph}).fit(repeated(normal_points(3, 2), 50), 5);

    CHECK(one.clusters == 1);
    CHECK(one.labels == groups_of({30}));
    CHECK_THAT(notes_of(one.report), ContainsSubstring("distinct point"));
    CHECK(three.clusters == 3);
    CHECK(three.labels == groups_of({50, 50, 50}));
    CHECK_THAT(notes_of(three.report), ContainsSubstring("3 distinct points"));
  }
}

TEST_CASE("Zero and minus zero are the same coordinate") {
  for (const int dimensions : {2, 20}) {
    const Matrix zeros = tabulate(2, dimensions, [](int i, int) { return i == 0 ? 0.0 : -0.0; });
    CHECK(SpectralClustering{}.fit(zeros, 2).report.duplicates == 1);
  }
}

TEST_CASE("By default, a point's weight is the same as that many copies of it") {
  const Matrix points = uniform_points(150, 2);
  Rng rng(1);
  std::vector<int> copies(150);
  for (int& count : copies) count = rng.between(1, 6);
  const std::vector<int> rows = groups_of(copies);

  const auto weighted = SpectralClustering{}.fit(
      points, 4, {.tolerance = 1e-8, .weights = {copies.begin(), copies.end()}});
  const auto copied = SpectralClustering{}.fit(select_rows(points, rows), 4, {.tolerance = 1e-8});

  CHECK(difference(weighted.eigenvalues, copied.eigenvalues, {1e-7, 1e-12}) == none);
  CHECK(select_labels(weighted.labels, rows) == copied.labels);
}

TEST_CASE("Weights multiply each edge at both ends") {
  const Matrix points = normal_points(30, 2);
  Rng rng(1);
  Options weighted{.weights = std::vector<double>(30)};
  for (double& weight : weighted.weights) weight = rng.log_uniform(0.1, 10);
  const SpectralClustering pipeline{Gaussian{}, KnnGraph{}, SymmetricLaplacian{}};
  const Matrix plain = dense(pipeline.affinity(points));
  const Matrix expected = tabulate_pairs(
      30, [&](int i, int j) { return plain(i, j) * weighted.weights[i] * weighted.weights[j]; });

  CHECK(difference(dense(pipeline.affinity(points, weighted)), expected) == none);
  CHECK(difference(pipeline.fit_affinity(plain, 4, weighted).eigenvalues,
                   pipeline.fit_affinity(expected, 4).eigenvalues, {0.02, 1e-12}) == none);
}

TEST_CASE("Bad weights are named") {
  const auto fit_with = [](const std::vector<double>& weights) {
    return SpectralClustering{}.fit(on_a_line({0, 1, 5}), 2, {.weights = weights});
  };

  CHECK_REJECTS("Options::weights has 2 entries", fit_with({1, 1}));
  CHECK_REJECTS("Options::weights[1] is 0", fit_with({1, 0, 1}));
  CHECK_REJECTS("Options::weights[2] is -1", fit_with({1, 1, -1}));
  CHECK_REJECTS("Options::weights[0] is nan", fit_with({not_a_number, 1, 1}));
  CHECK_REJECTS("Options::weights[0] is 1e+40", fit_with({1e40, 1, 1}));
}

}  // namespace spectral::test
