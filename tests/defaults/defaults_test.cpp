#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

TEST_CASE("The defaults separate concentric circles in any unit") {
  for (const double unit : {1e-150, 0.1, 1.0, 1e150}) {
    CAPTURE(unit);
    CHECK(SpectralClustering{}.fit(unit * circles(100), 2).labels == groups_of({100, 100}));
  }
}

TEST_CASE("The defaults find blobs that are large, high-dimensional, or far off in float") {
  const std::vector<int> sizes{100, 100, 100};
  const Eigen::MatrixXf far_off = blobs(sizes).cast<float>().array() + 1e5F;

  CHECK(SpectralClustering{}.fit(1000 * blobs(sizes), 3).labels == groups_of(sizes));
  CHECK(SpectralClustering{}.fit(blobs(sizes, {.dimensions = 500, .apart = 30}), 3).labels ==
        groups_of(sizes));
  CHECK(SpectralClustering{}.fit(far_off, 3).labels == groups_of(sizes));
}

TEST_CASE("The defaults separate noisy moons, few or many") {
  for (const int each : {500, 50'000}) {
    CAPTURE(each);
    CHECK(adjusted_rand(SpectralClustering{}.fit(moons(each, each, 0.08), 2).labels,
                        groups_of({each, each})) >= 0.95);
  }
}

TEST_CASE("An outlier joins a cluster rather than taking one") {
  for (const double height : {15.0, 1e3, 1e9}) {
    CAPTURE(height);
    const Matrix points = stacked(blobs({100, 100, 100}), Matrix{{10, height}});
    CHECK(first_labels(SpectralClustering{}.fit(points, 3).labels, 300) ==
          groups_of({100, 100, 100}));
  }
}

TEST_CASE("With fewer clusters than groups, the nearest groups are merged") {
  const Matrix pair = blobs({60, 60}, {.apart = 15});

  CHECK(SpectralClustering{}.fit(stacked(pair, pair.array() + 200), 2).labels ==
        groups_of({120, 120}));
}

TEST_CASE("The default graph is symmetric, with a zero diagonal") {
  for (const int dimensions : {2, 20}) {
    const Matrix weights =
        dense(SpectralClustering{}.affinity(blobs({60, 40, 1, 50}, {dimensions, 100})));

    CHECK(difference(weights, weights.transpose(), {.relative = 1e-14}) == none);
    CHECK(weights.trace() == 0);
    CHECK(weights.minCoeff() == 0);
  }
}

}  // namespace spectral::test
