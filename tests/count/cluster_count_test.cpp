#include "checks.hpp"
#include "dense_oracle.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

TEST_CASE("Eigengap scores each count by the gap after it, and takes the widest") {
  const Matrix graph = planted({30, 30, 30, 30}, 0.6, 0.02);
  for (const AnyLaplacian& laplacian : textbook_laplacians()) {
    CAPTURE(policy_name(laplacian));
    const Eigen::VectorXd values = DenseOracle(graph, laplacian).eigenvalues();
    const auto result = pipeline_of({.laplacian = laplacian})
                            .fit_affinity(graph, Eigengap{.min = 2, .max = 8}, {.tolerance = 1e-8});

    CHECK(result.labels == groups_of({30, 30, 30, 30}));
    REQUIRE(result.report.candidates.size() == 7);
    for (int k = 2; k <= 8; ++k) {
      CHECK(result.report.candidates[k - 2].clusters == k);
      CHECK(result.report.candidates[k - 2].score ==
            Approx(values[k] - values[k - 1]).margin(1e-6));
    }
  }
}

TEST_CASE("A rule stays within its range") {
  const Matrix graph = ring_of_cliques(5, 10);
  for (const auto& [least, most] :
       {std::pair(1, 3), std::pair(7, 9), std::pair(4, 4), std::pair(49, 1000)}) {
    for (const ClusterCount& rule :
         {ClusterCount(Eigengap{least, most}), ClusterCount(AutoK{least, most})}) {
      const int chosen = SpectralClustering{}.fit_affinity(graph, rule).clusters;
      CHECK(chosen >= least);
      CHECK(chosen <= std::min(most, 50));
    }
  }
}

TEST_CASE("With more components than a rule allows, it takes the most that it may") {
  CHECK(SpectralClustering{}
            .fit_affinity(copies_of(clique(10), 8), Eigengap{.min = 2, .max = 5})
            .clusters == 5);
}

TEST_CASE("AutoK counts speakers: one, tiny groups, and a small one beside large ones") {
  for (const std::vector<int>& sizes :
       std::vector<std::vector<int>>{{100}, {5, 5}, {3, 3, 3}, {40, 40, 40, 40}, {100, 100, 5}}) {
    for (const std::uint64_t seed : {1, 2, 3}) {
      CAPTURE(sizes, seed);
      const auto result = SpectralClustering{}.fit(cosine(voices(sizes, Rng(seed))), AutoK{1, 10});
      CHECK(result.labels == groups_of(sizes));
    }
  }
}

TEST_CASE("AutoK counts blobs and shapes") {
  CHECK(SpectralClustering{}.fit(blobs({100, 100, 100}), AutoK{}).labels ==
        groups_of({100, 100, 100}));
  CHECK(SpectralClustering{}.fit(moons(300, 300, 0.05), AutoK{}).labels == groups_of({300, 300}));
  CHECK(SpectralClustering{}.fit(blobs({300}), AutoK{}).clusters == 1);
}

TEST_CASE("AutoK reports a score for each count, and takes the best") {
  const auto result =
      SpectralClustering{}.fit(blobs({60, 60, 60}, {.apart = 6}), AutoK{.min = 1, .max = 6});
  const std::vector<Candidate>& candidates = result.report.candidates;

  REQUIRE(candidates.size() == 6);
  for (int k = 1; k <= 6; ++k) {
    CHECK(candidates[k - 1].clusters == k);
    CHECK(candidates[k - 1].score <= candidates[result.clusters - 1].score);
  }
}

TEST_CASE("AutoK spends less on the eigenvalues past a wide gap than Eigengap does") {
  const Matrix graph = planted({200, 200, 200}, 0.1, 0.002);
  const SpectralClustering<SymmetricLaplacian> pipeline;
  const auto result = pipeline.fit_affinity(graph, AutoK{2, 10});

  CHECK(result.labels == groups_of({200, 200, 200}));
  CHECK(DenseOracle(graph, SymmetricLaplacian{}).auto_k_error(result, 0.01) == none);
  CHECK(result.report.iterations < pipeline.fit_affinity(graph, Eigengap{2, 10}).report.iterations);
}

TEST_CASE("AutoK finds communities past the wide gap that a small clique leaves") {
  Matrix graph = disjoint({planted({300, 300, 300}, 0.08, 0.012), clique(25)});
  join(graph, 0, 900);
  const SpectralClustering<RegularizedLaplacian> pipeline;
  const auto result = pipeline.fit_affinity(graph, AutoK{2, 10});

  CHECK(result.clusters == 4);
  CHECK(DenseOracle(graph, RegularizedLaplacian{}).auto_k_error(result, 0.01) == none);
}

TEST_CASE("Rules cope with one point, two points and equal points") {
  CHECK(SpectralClustering{}.fit(on_a_line({1}), AutoK{}).labels == Labels{0});
  CHECK(SpectralClustering{}.fit(on_a_line({1, 1, 1}), AutoK{}).labels == Labels{0, 0, 0});
  CHECK(SpectralClustering{}.fit(on_a_line({1, 2}), Eigengap{}).labels == Labels{0, 1});
  CHECK(broken_promise(SpectralClustering{}.fit(on_a_line({1, 2}), AutoK{}), 2) == none);
}

TEST_CASE("A count out of range is named") {
  const SpectralClustering pipeline;
  const Matrix points = normal_points(10, 2);

  CHECK_REJECTS("k is 0; it must be from 1 to the number of points, 10", pipeline.fit(points, 0));
  CHECK_REJECTS("k is -3", pipeline.fit(points, -3));
  CHECK_REJECTS("k is 11", pipeline.fit(points, 11));
  CHECK_REJECTS("k is 4294967298", pipeline.fit(points, (std::int64_t{1} << 32) + 2));
  CHECK_REJECTS("k is 11", pipeline.fit_affinity(clique(10), 11));
  CHECK_REJECTS("{.min = 0, .max = 4}", pipeline.fit(points, AutoK{0, 4}));
  CHECK_REJECTS("{.min = 5, .max = 4}", pipeline.fit(points, Eigengap{5, 4}));
  CHECK_REJECTS("{.min = 11, .max = 20}", pipeline.fit(points, AutoK{11, 20}));
}

}  // namespace spectral::test
