#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "textbook.hpp"

namespace spectral::test {

TEST_CASE("The kNN graphs differ in what they do with one-sided edges") {
  // 0 and 1 choose each other; 2 chooses 1 in vain.
  const auto graph_of = [](const AnyGraph& graph) {
    return dense(pipeline_of({Unweighted{}, graph}).affinity(on_a_line({0, 1, 3})));
  };
  const auto with_one_sided = [](double weight) {
    return Matrix{{0, 1, 0}, {1, 0, weight}, {0, weight, 0}};
  };

  CHECK(difference(graph_of(KnnGraph{.neighbors = 1}), with_one_sided(1)) == none);
  CHECK(difference(graph_of(KnnGraph{.neighbors = 1, .symmetry = Symmetry::mean}),
                   with_one_sided(0.5)) == none);
  CHECK(difference(graph_of(MutualKnnGraph{.neighbors = 1}), with_one_sided(0)) == none);
}

TEST_CASE("The kNN graphs match brute force for any count, with ties and copies") {
  for (const Matrix& points : {normal_points(70, 2), lattice(70, 2), integer_points(70, 2, 4),
                               integer_points(70, 12, 2)}) {
    const Matrix distance = euclidean_distances(points);
    for (const int count : {1, 4, 17, 69}) {
      for (const DefinedGraph& graph :
           {knn_graph(count), knn_graph(count, Symmetry::mean), mutual_knn_graph(count)}) {
        CAPTURE(graph.name, points.cols());
        const Matrix built = dense(pipeline_of({Gaussian{}, graph.policy}).affinity(points));
        CHECK(difference(built, textbook_affinity(distance, gaussian(), graph)) == none);
      }
    }
  }
}

TEST_CASE("The neighbour count follows log n, a fraction or the caller") {
  const auto count_for = [](const AnyGraph& graph, int n) {
    return pipeline_of({.graph = graph}).fit(normal_points(n, 2), 1).report.neighbors.value_or(0);
  };

  CHECK(count_for(KnnGraph{}, 100) == 6);
  CHECK(count_for(KnnGraph{}, 2000) == 9);
  CHECK(count_for(KnnGraph{}, 3) == 2);
  CHECK(count_for(MutualKnnGraph{}, 100) == 12);
  CHECK(count_for(KnnGraph{.neighbors = Fraction{0.07}}, 100) ==
        7);  // though 0.07 * 100 > 7 in binary
  CHECK(count_for(KnnGraph{.neighbors = Fraction{0.1}}, 101) == 11);
  CHECK(count_for(MutualKnnGraph{.neighbors = Fraction{1}}, 20) == 19);
  CHECK(count_for(AutoGraph{.neighbors = 5}, 100) == 5);
}

TEST_CASE("A searched count maximises the eigengap per neighbour") {
  const Matrix points = blobs({25, 25, 25}, {.dimensions = 5, .apart = 5});
  const auto fit_with = [&](const Neighbors& neighbors) {
    const SpectralClustering pipeline{KnnGraph{neighbors}, Unweighted{}, SymmetricLaplacian{}};
    return pipeline.fit(points, Eigengap{.min = 1, .max = 6}, {.tolerance = 1e-8});
  };
  const auto merit = [&](int count) { return fit_with(count).report.gap / count; };
  const std::vector<int> counts{5, 6, 7, 8, 9, 10};
  const int best = *std::max_element(counts.begin(), counts.end(),
                                     [&](int a, int b) { return merit(a) < merit(b); });

  const auto searched = fit_with(Searched{.min = 5, .max = 10});
  CHECK(searched.report.neighbors == std::optional(best));
  CHECK(searched.labels == fit_with(best).labels);
}

TEST_CASE("A searched count finds a small speaker beside large ones") {
  const SpectralClustering pipeline{KnnGraph{.neighbors = Searched{}, .symmetry = Symmetry::mean},
                                    Unweighted{}};

  CHECK(pipeline.fit(cosine(voices({60, 60, 8})), Eigengap{.min = 1, .max = 8}).labels ==
        groups_of({60, 60, 8}));
}

TEST_CASE("A searched count takes no more distances than its largest candidate alone") {
  const Matrix points = normal_points(100, 1);
  const auto distances_taken = [&](const Neighbors& neighbors) {
    int taken = 0;
    const auto metric = [&](const auto& a, const auto& b) {
      ++taken;
      return std::abs(a[0] - b[0]);
    };
    (void)SpectralClustering{KnnGraph{neighbors}, SymmetricLaplacian{}}.fit(
        with_metric(points, metric), 2, {.threads = 1});
    return taken;
  };

  CHECK(distances_taken(Searched{.min = 12, .max = 30}) == distances_taken(30));
}

TEST_CASE("A bad neighbour count is named") {
  const Matrix points = normal_points(10, 2);
  const auto fit_with = [&](const AnyGraph& graph) {
    return pipeline_of({.graph = graph}).fit(points, 2);
  };

  CHECK_REJECTS("KnnGraph::neighbors is 0", fit_with(KnnGraph{.neighbors = 0}));
  CHECK_REJECTS("KnnGraph::neighbors is 10; with these points it must be from 1 to 9",
                fit_with(KnnGraph{.neighbors = 10}));
  CHECK_REJECTS("MutualKnnGraph::neighbors is -1", fit_with(MutualKnnGraph{.neighbors = -1}));
  CHECK_REJECTS("AutoGraph::neighbors is 0", fit_with(AutoGraph{.neighbors = 0}));
  CHECK_REJECTS("Fraction{0}", fit_with(KnnGraph{.neighbors = Fraction{0}}));
  CHECK_REJECTS("Fraction{1.5}", fit_with(KnnGraph{.neighbors = Fraction{1.5}}));
  CHECK_REJECTS("Searched is {5, 4}", fit_with(KnnGraph{.neighbors = Searched{5, 4}}));
  CHECK_REJECTS("Searched is {0, 4}", fit_with(KnnGraph{.neighbors = Searched{0, 4}}));
  CHECK_REJECTS("needs a cluster count",
                SpectralClustering{KnnGraph{.neighbors = Searched{}}}.affinity(points));
}

}  // namespace spectral::test
