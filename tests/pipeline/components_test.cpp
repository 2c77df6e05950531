#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

TEST_CASE("With more components than clusters, none is split and the seed plays no part") {
  const Matrix graph = disjoint({clique(40), clique(30), clique(20), clique(5), clique(5)});
  const std::vector<int> first_of_clique =
      select_labels({0, 40, 70, 90, 95}, groups_of({40, 30, 20, 5, 5}));
  std::vector<AnyLaplacian> laplacians = textbook_laplacians();
  laplacians.emplace_back(AutoLaplacian{});

  for (const AnyLaplacian& laplacian : laplacians) {
    for (const AnyClusterer& clusterer : all_clusterers()) {
      CAPTURE(policy_name(laplacian), policy_name(clusterer));
      const auto pipeline = pipeline_of({.laplacian = laplacian, .clusterer = clusterer});
      const auto result = pipeline.fit_affinity(graph, 2);

      CHECK(result.clusters == 2);
      CHECK(result.labels == select_labels(result.labels, first_of_clique));
      CHECK(result.report.components == 5);
      CHECK_THAT(notes_of(result.report), ContainsSubstring("5 components"));
      for (const std::uint64_t seed : {1, 2, 3})
        CHECK(pipeline.fit_affinity(graph, 2, {.seed = seed}).labels == result.labels);
    }
  }
}

TEST_CASE("Stray vertices take no cluster, and are reported") {
  for (const Matrix& strays : {clique(2), isolated(3)}) {
    CAPTURE(strays.rows());
    const auto result = SpectralClustering{}.fit_affinity(disjoint({barbell(), strays}), 2);

    CHECK(first_labels(result.labels, 40) == groups_of({20, 20}));
    CHECK(result.report.strays == strays.rows());
    CHECK(result.confidence.back() == 0);
    CHECK_THAT(notes_of(result.report), ContainsSubstring("stray"));
  }
}

TEST_CASE("A named Laplacian gives even a tiny component its cluster, as the textbook does") {
  const auto result =
      SpectralClustering<SymmetricLaplacian>{}.fit_affinity(disjoint({barbell(), clique(2)}), 2);

  CHECK(result.labels == groups_of({40, 2}));
  CHECK(result.report.strays == 0);
}

TEST_CASE("A stray point joins the cluster nearest to it") {
  const Matrix points =
      stacked(lattice(30, 1), stacked(lattice(30, 1).array() + 100, on_a_line({140, -9, 90})));
  const auto result = SpectralClustering{EpsilonGraph{.radius = 2}}.fit(points, 2);

  CHECK(first_labels(result.labels, 60) == groups_of({30, 30}));
  CHECK(select_labels(result.labels, {60, 61, 62}) == Labels{1, 0, 1});
  CHECK(result.report.components == 5);
  CHECK(result.report.strays == 3);
}

TEST_CASE("With fewer components than clusters, the one with the weakest cut is split") {
  const Matrix graph = disjoint({clique(50), barbell()});

  CHECK(SpectralClustering{}.fit_affinity(graph, 3).labels == groups_of({50, 20, 20}));
}

}  // namespace spectral::test
