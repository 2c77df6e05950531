// The defaults find the scale: narrower or wider than 16 neighbours.

#include "documents.hpp"
#include "trials.hpp"

namespace spectral::test {

TEST_CASE("Spiral arms that pass within 16 neighbours of each other stay apart") {
  for (const int each : {150, 200}) {
    const auto spirals = [&](std::uint64_t seed) {
      Rng rng(seed);
      double radius = 0;
      return tabulate(2 * each, 2, [&](int i, int j) {
        const double t = 1.5 * (i % each) / (each - 1);
        if (j == 0) radius = (i < each ? 1 : -1) * ((2 * t + 1) / 3 + 0.025 * rng.normal());
        return radius *
               (j == 0 ? std::cos(2 * std::numbers::pi * t) : std::sin(2 * std::numbers::pi * t));
      });
    };
    CHECK(worst_score(spirals, {each, each}) > 0.99);
    CHECK(SpectralClustering{}.fit(spirals(1), 2).report.neighbors == 6);
  }
}

TEST_CASE("Clusters of points on a line are intervals") {
  const Labels labels =
      SpectralClustering{}.fit(on_a_line({0, 0.1, 1, 3, 10, 11, 14, 14.5, 15, 17.5, 43}), 4).labels;
  CHECK(std::is_sorted(labels.begin(), labels.end()));
}

TEST_CASE("A column of zeros and ones, or of rounded values, does not hide the blobs") {
  for (const bool binary : {true, false}) {
    const auto coarse = [&](std::uint64_t seed) {
      Matrix points = blobs({1000, 1000}, {.apart = 6, .seed = seed});
      for (double& value : points.col(1)) value = binary ? (value > 0 ? 1 : 0) : std::round(value);
      return points;
    };
    CHECK(worst_score(coarse, {1000, 1000}) > 0.97);
  }
}

TEST_CASE("Chance gaps on a long line take no cluster") {
  const std::vector<int> sizes(3, 30'000);
  CHECK(worst_score([&](std::uint64_t seed) { return blobs(sizes, {1, 8, seed}); }, sizes, 3) >
        0.99);
  CHECK(SpectralClustering{}.fit(blobs({2000, 2000, 2000}, {1, 8}), AutoK{}).clusters == 3);
}

TEST_CASE("Close rings are not cut straight through, although they thin out seen from the side") {
  const auto rings = [](std::uint64_t seed) {
    Rng rng(seed);
    double angle = 0;
    return tabulate(1600, 2, [&](int i, int j) {
      if (j == 0) angle = 2 * std::numbers::pi * rng.uniform();
      return (i < 800 ? 1 : 1.25) * (j == 0 ? std::cos(angle) : std::sin(angle)) +
             0.02 * rng.normal();
    });
  };
  CHECK(worst_score(rings, {800, 800}, 10) > 0.99);
}

TEST_CASE("Tight groups inside broad ones do not hide them") {
  const auto templates = [](std::uint64_t seed) {
    Matrix points = blobs({300, 300}, {20, 5, seed});
    for (int group = 0; group < 16; ++group) {
      points = stacked(points, around(points.row(37 * group), 15, 0.3, Rng(seed, group + 1)));
    }
    return points;
  };
  CHECK(worst_score(templates, {300, 300}, 8) > 0.75);
}

TEST_CASE("Tight groups that stay attached give way when the rows are evened out") {
  const auto templates = [](std::uint64_t seed) {
    Matrix points = blobs({200, 200, 200}, {50, 5, seed});
    for (int group = 0; group < 40; ++group) {
      points = stacked(points, around(points.row(15 * group), 12, 0.7, Rng(seed, group + 1)));
    }
    return points;
  };
  CHECK(worst_score(templates, {200, 200, 200}, 4) > 0.85);
}

TEST_CASE("A wide group is told from a narrow one, whose points are everybody's neighbours") {
  const auto spreads = [](std::uint64_t seed) {
    Rng rng(seed);
    return tabulate(600, 768, [&](int i, int j) {
      return i < 300 ? rng.normal() : 1.5 * rng.normal() + (j == 0 ? 20 : 0);
    });
  };
  CHECK(worst_score(spreads, {300, 300}, 2) > 0.9);
}

TEST_CASE("A long cluster stays whole beside two close ones") {
  const auto bar_and_squares = [](std::uint64_t seed) {
    const Matrix bar = tabulate(400, 2, [](int i, int j) { return j == 0 ? i / 4 : i % 4; });
    Matrix left = lattice(100, 2);
    left.col(1).array() += 10;
    Matrix right = left;
    right.col(0).array() += 11.2;
    return Matrix(stacked(bar, stacked(left, right)) + 0.1 * normal_points(600, 2, Rng(seed)));
  };
  CHECK(worst_score(bar_and_squares, {400, 100, 100}, 3) > 0.99);
}

TEST_CASE("Overlapping Gaussians get nearly the best border there is") {
  double shortfall = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    Matrix points = blobs({400, 400}, {.apart = 1, .seed = seed});
    points.col(1) *= 0.4;
    points.col(1).tail(400).array() += 1.3;
    Labels bayes;
    for (int i = 0; i < 800; ++i)
      bayes.push_back((points(i, 0) - 0.5) + (points(i, 1) - 0.65) * 1.3 / 0.16 > 0 ? 1 : 0);
    shortfall +=
        (score(bayes, {400, 400}) - score(SpectralClustering{}.fit(points, 2).labels, {400, 400})) /
        8;
  }
  CHECK(shortfall < 0.03);
}

TEST_CASE("Dense similarities of little contrast give their groups") {
  const std::vector<int> sizes{600, 100, 30};
  CHECK(worst_affinity_score([&](std::uint64_t seed) {
    return shifted_cosines(voices(sizes, Rng(seed)));
  }, sizes) > 0.95);
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Matrix eight =
        shifted_cosines(scattered_groups(std::vector<int>(8, 25), 32, 1, Rng(seed)));
    CHECK(SpectralClustering{}.fit_affinity(eight, AutoK{}).clusters == 8);
  }
}

TEST_CASE("Centroids place short documents although the gap after their topics is clear") {
  const std::vector<int> sizes(10, 200);
  const auto rows = sparse_of(documents(sizes, {.terms = 3000, .length = 30, .topical = 0.35}));
  CHECK(score(SpectralClustering{}.fit(cosine(rows), 10).labels, sizes) > 0.84);
}

}  // namespace spectral::test
