#include "trials.hpp"

namespace spectral::test {

TEST_CASE("AutoK says 1 on featureless points at least 19 times in 20") {
  const auto stretched = [](int dimensions, double length) {
    return [=](int count, Rng rng) {
      Matrix points = normal_points(count, dimensions, rng);
      points.col(0) *= length;
      return points;
    };
  };
  const auto cube = [](int dimensions) {
    return [=](int count, Rng rng) { return uniform_points(count, dimensions, rng); };
  };
  using Shape = std::function<Matrix(int, Rng)>;
  for (const Shape& shape :
       {Shape(stretched(2, 1)), Shape(stretched(2, 5)), Shape(stretched(3, 100)),
        Shape(stretched(40, 1)), Shape(cube(1)), Shape(cube(3))}) {
    int split = 0;
    for (std::uint64_t seed = 1; seed <= 80; ++seed) {
      split +=
          SpectralClustering{}.fit(shape(seed % 2 == 0 ? 30 : 200, Rng(seed)), AutoK{}).clusters > 1
              ? 1
              : 0;
    }
    CHECK(split <= 4);
  }
}

TEST_CASE("AutoK says 1 on a random graph, and counts planted communities") {
  for (const std::uint64_t seed : {1, 2, 3}) {
    CHECK(SpectralClustering{}.fit_affinity(planted({30}, 0.3, 0, Rng(seed)), AutoK{}).clusters ==
          1);
    CHECK(SpectralClustering{}
              .fit_affinity(planted({400}, 0.02, 0, Rng(seed)), AutoK{1, 60})
              .clusters == 1);
    CHECK(SpectralClustering{}
              .fit_affinity(planted({100, 100, 100, 100}, 0.12, 0.005, Rng(seed)), AutoK{1, 60})
              .clusters == 4);
  }
}

TEST_CASE("AutoK counts repeated rows, but not two close points") {
  for (const int size : {3, 6}) {
    CHECK(SpectralClustering{}.fit(repeated(Matrix::Identity(size, size), 50), AutoK{}).clusters ==
          size);
  }
  CHECK(SpectralClustering{}.fit(cosine(Matrix{{1, 0}, {0.999, 0.0447}}), AutoK{1, 10}).clusters ==
        1);
}

TEST_CASE("AutoK counts voices, not the turns in which overlapping windows share their noise") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Matrix centers = normal_points(2, 192, Rng(seed));
    const Matrix frames = normal_points(125, 192, Rng(seed, 1));
    const Matrix windows = tabulate(120, 192, [&](int i, int j) {
      return centers(i / 15 % 2, j) + frames.col(j).segment(i, 6).sum() / std::sqrt(6);
    });
    CHECK(SpectralClustering{}.fit(cosine(windows), AutoK{1, 10}).clusters == 2);
  }
}

TEST_CASE("AutoK says when max is too low") {
  for (const double apart : {10.0, 8.0}) {
    Matrix points = normal_points(1200, 30);
    for (int i = 0; i < 1200; ++i) points(i, i / 40) += apart;
    const auto result = SpectralClustering{}.fit(points, AutoK{1, 20});
    CHECK(result.clusters == 20);
    CHECK_THAT(notes_of(result.report), ContainsSubstring("max is too low"));
  }
}

TEST_CASE("AutoK finds in the affinity what it finds in the points") {
  // Two families of four groups. The widest relative gap lies between the families.
  Matrix points = scattered_groups(std::vector<int>(8, 120), 12, 1.6, Rng(1));
  points.topRows(480).array() += 3;
  const SpectralClustering pipeline;
  const auto direct = pipeline.fit(points, AutoK{2, 20});
  CHECK(direct.clusters > 4);
  CHECK(adjusted_rand(pipeline.fit_affinity(pipeline.affinity(points), AutoK{2, 20}).labels,
                      direct.labels) > 0.95);
}

}  // namespace spectral::test
