#include "checks.hpp"
#include "points.hpp"
#include "textbook.hpp"

namespace spectral::test {

namespace {

double measured(const Length& rule, const Matrix& points) {
  return SpectralClustering{Gaussian{rule}, KnnGraph{}}.embed(points, 1).report().sigma.value_or(0);
}

}  // namespace

TEST_CASE("MeanKnnDistance is the mean distance to the m-th neighbour") {
  CHECK(measured(MeanKnnDistance{.neighbor = 2}, on_a_line({0, 1, 3, 7})) ==
        Approx((3 + 2 + 3 + 6) / 4.0));

  const Matrix points = normal_points(200, 4);
  const Matrix distance = euclidean_distances(points);
  CHECK(measured(MeanKnnDistance{}, points) ==
        Approx(mean_length(7).definition(distance)));  // log 200 = 5.3
  CHECK(measured(MeanKnnDistance{.neighbor = 40}, points) ==
        Approx(mean_length(40).definition(distance)));
}

TEST_CASE("LongestMstEdge matches Prim's algorithm on clumps that no neighbour list joins") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Rng rng(seed);
    const int dimensions = rng.pick<int>({1, 2, 3, 12});
    const int clumps = rng.between(2, 15);
    const int each = rng.between(1, 30);
    const double spread = rng.log_uniform(3, 100);
    const Matrix points = spread * repeated(normal_points(clumps, dimensions, Rng(seed, 1)), each) +
                          normal_points(clumps * each, dimensions, Rng(seed, 2));
    CAPTURE(seed);
    CHECK(measured(LongestMstEdge{}, points) ==
          Approx(longest_prim_edge(euclidean_distances(points))).epsilon(1e-12));
  }
}

TEST_CASE("LongestMstEdge finds the one narrow place between two long lines") {
  constexpr int each = 20'000;
  Matrix points = tabulate(2 * each, 2,
                           [](int i, int axis) { return axis == 0 ? i % each : 100 * (i / each); });
  points(12'345, 1) = 3;

  CHECK(measured(LongestMstEdge{}, points) == Approx(97));
}

TEST_CASE("LongestMstEdge is exact even when the search is approximate") {
  const Matrix points = flat_cloud(8000, 32);
  const auto radius_with = [&](Search search) {
    const SpectralClustering pipeline{Gaussian{LongestMstEdge{}}, KnnGraph{}};
    return pipeline.embed(points, 1, {.search = search}).report().sigma.value_or(0);
  };

  CHECK(radius_with(Search::approximate) == radius_with(Search::exact));
}

TEST_CASE("The rules give a positive length when all neighbours are copies") {
  CHECK(measured(MeanKnnDistance{}, repeated(on_a_line({0, 4}), 20)) == Approx(4));
  CHECK(measured(LongestMstEdge{}, repeated(on_a_line({4}), 20)) > 0);
}

}  // namespace spectral::test
