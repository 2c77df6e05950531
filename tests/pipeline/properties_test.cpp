#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

namespace {

/// Turns the points in the plane of each pair of adjacent axes.
Matrix rotated(Matrix points, Rng& rng) {
  for (Index axis = 1; axis < points.cols(); ++axis) {
    const double angle = 2 * std::numbers::pi * rng.uniform();
    const Matrix before = points;
    points.col(axis - 1) =
        std::cos(angle) * before.col(axis - 1) - std::sin(angle) * before.col(axis);
    points.col(axis) = std::sin(angle) * before.col(axis - 1) + std::cos(angle) * before.col(axis);
  }
  return points;
}

void check_every_count(const std::function<Result<double>(int)>& fit, int n) {
  for (int k = 1; k <= n; ++k) {
    CAPTURE(k);
    const Result<double> result = fit(k);
    CHECK(result.clusters == k);
    CHECK(broken_promise(result, n) == none);
  }
}

}  // namespace

TEST_CASE("Scaling, moving, rotating or shuffling the points keeps well-separated groups") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Rng rng(seed);
    std::vector<int> sizes(rng.between(2, 5));
    for (int& size : sizes) size = rng.between(25, 80);
    const Matrix points = blobs(sizes, {rng.pick<int>({2, 3, 6, 20}), 20, seed});
    const Labels truth = groups_of(sizes);
    const auto labels_of = [&](const Matrix& changed) {
      return SpectralClustering{}.fit(changed, sizes.size()).labels;
    };
    const std::vector<int> order = rng.permutation(rows_in(points));
    CAPTURE(seed);

    CHECK(labels_of(points) == truth);
    CHECK(labels_of(points * rng.log_uniform(1e-100, 1e100)) == truth);
    CHECK(labels_of(points.array() + rng.log_uniform(1, 1e10)) == truth);
    CHECK(labels_of(rotated(points, rng)) == truth);
    CHECK(labels_of(select_rows(points, order)) == renumbered(select_labels(truth, order)));
  }
}

TEST_CASE("No graph's normalised spectrum depends on the unit, origin, axes or order") {
  const Matrix points = uniform_points(150, 3);
  Rng rng(1);
  const Matrix changed =
      (1e-7 * rotated(select_rows(points, Rng(2).permutation(150)), rng)).array() + 1e-5;
  for (const AnyGraph& graph : point_graphs()) {
    CAPTURE(policy_name(graph));
    const auto spectrum_of = [&](const Matrix& input) {
      return pipeline_of({.graph = graph}).embed(input, 6, {.tolerance = 1e-8}).eigenvalues();
    };
    CHECK(difference(spectrum_of(changed), spectrum_of(points), {1e-6, 1e-12}) == none);
  }
}

TEST_CASE("Every k from 1 to n gives k clusters of points") {
  const Matrix points = blobs({12, 9, 2, 1}, {.apart = 30});
  for (const AnyGraph& graph : point_graphs()) {
    for (const AnyClusterer& clusterer : all_clusterers()) {
      CAPTURE(policy_name(graph), policy_name(clusterer));
      check_every_count([&](int k) {
        return pipeline_of({.graph = graph, .clusterer = clusterer}).fit(points, k);
      }, 24);
    }
  }
}

TEST_CASE("Every k from 1 to n gives k clusters of vertices") {
  std::vector<AnyLaplacian> laplacians = named_laplacians();
  laplacians.emplace_back(AutoLaplacian{});
  for (const Matrix& graph :
       {star(12), clique(12), isolated(12), disjoint({cycle(7), clique(2), isolated(3)})}) {
    for (const AnyLaplacian& laplacian : laplacians) {
      for (const AnyClusterer& clusterer : all_clusterers()) {
        CAPTURE(graph.sum(), policy_name(laplacian), policy_name(clusterer));
        check_every_count([&](int k) {
          return pipeline_of({.laplacian = laplacian, .clusterer = clusterer})
              .fit_affinity(graph, k);
        }, 12);
      }
    }
  }
}

}  // namespace spectral::test
