// A small group takes a cluster exactly when the alternative is to cut a group with no cheap cut.

#include "trials.hpp"

namespace spectral::test {

TEST_CASE("A minority class takes a cluster rather than half of a blob") {
  for (const int dimensions : {2, 20}) {
    const auto minority = [&](std::uint64_t seed) {
      return blobs({2000, 50}, {dimensions, dimensions == 2 ? 6.0 : 8.0, seed});
    };
    CHECK(worst_score(minority, {2000, 50}) > 0.8);
  }
  // So many points have lower eigenvalues of their own than the minority's.
  const std::vector<int> many{30'000, 900};
  CHECK(worst_score([&](std::uint64_t seed) { return blobs(many, {2, 6, seed}); }, many, 2) > 0.8);
}

TEST_CASE("Far groups smaller than a neighbour list take a cluster each") {
  for (const int dimensions : {2, 8}) {
    const std::vector<int> sizes{1000, 5, 5, 5};
    CHECK(worst_score([&](std::uint64_t seed) { return blobs(sizes, {dimensions, 100, seed}); },
                      sizes) == 1);
  }
}

TEST_CASE("Copies of one far point take a cluster rather than half of a blob") {
  const auto far_copies = [](std::uint64_t seed) {
    return stacked(blobs({3000}, {.seed = seed}), Matrix::Constant(30, 2, 30));
  };
  CHECK(worst_score(far_copies, {3000, 30}, 3) == 1);
}

TEST_CASE("A far clump takes no cluster from blobs that have a valley between them") {
  const auto with_clump = [](std::uint64_t seed) {
    return stacked(blobs({100, 100, 100}, {.apart = 6, .seed = seed}),
                   around(Matrix{{10, 30}}, 8, 0.3, Rng(seed, 1)));
  };
  CHECK(worst_score(with_clump, {100, 100, 100}) > 0.9);
}

TEST_CASE("More far clumps than there are eigenvectors take no cluster either") {
  const auto with_clumps = [](std::uint64_t seed) {
    Matrix points = blobs({1000, 1000}, {.apart = 6, .seed = seed});
    for (int clump = 0; clump < 12; ++clump) {
      const double angle = std::numbers::pi * clump / 6;
      const Matrix center{{3 + 11 * std::cos(angle), 8 * std::sin(angle)}};
      points = stacked(points, around(center, 12, 0.3, Rng(seed, clump + 1)));
    }
    return points;
  };
  CHECK(worst_score(with_clumps, {1000, 1000}, 3) > 0.95);
}

TEST_CASE("Near copies of one point inside a blob take no cluster") {
  for (const int dimensions : {2, 10}) {
    const auto with_knot = [&](std::uint64_t seed) {
      const Matrix points = blobs({300, 300, 300}, {dimensions, 6, seed});
      return stacked(points, around(points.row(5), 35, 0.001, Rng(seed, 1)));
    };
    CHECK(worst_score(with_knot, {300, 300, 300}) > 0.95);
  }
}

TEST_CASE("One row of fill values changes nothing else") {
  const auto with_fill = [](std::uint64_t seed) {
    return stacked(blobs({1000, 1000, 1000}, {20, 10, seed}), Matrix::Constant(1, 20, 9.97e36));
  };
  CHECK(worst_score(with_fill, {1000, 1000, 1000}, 2) > 0.99);
}

TEST_CASE("A small component takes a cluster rather than half of a random graph") {
  const auto two_graphs = [](std::uint64_t seed) {
    return disjoint(
        {planted({1000}, 0.012, 0, Rng(seed)), planted({40}, 0.3, 0, Rng(seed)), isolated(1)});
  };
  CHECK(worst_affinity_score(two_graphs, {1000, 40}) == 1);

  const auto result = SpectralClustering{}.fit_affinity(two_graphs(1), 2);
  CHECK(result.report.strays == 1);
  CHECK(result.confidence[1000] > 0);
}

TEST_CASE("Small components take no cluster from cliques that single edges join") {
  Matrix chain = disjoint({clique(20), clique(20), clique(20), clique(3), clique(2)});
  join(chain, 19, 20);
  join(chain, 39, 40);
  CHECK(score(SpectralClustering{}.fit_affinity(chain, 3).labels, {20, 20, 20}) == 1);
}

}  // namespace spectral::test
