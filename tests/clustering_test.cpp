#include "checks.hpp"
#include "dense_oracle.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "textbook.hpp"

namespace spectral::test {

namespace {

template <class Scalar>
void check_every_combination(double tolerance) {
  // Close enough that most graphs are connected, and large enough for the iterative solvers.
  const Matrix points = rounded_to_float(blobs({40, 30, 30}, {.apart = 4}));
  const RowMatrix<Scalar> input = points.cast<Scalar>();
  const Matrix distance = euclidean_distances(points);
  const Options options{.tolerance = tolerance};

  for (const DefinedKernel& kernel : {gaussian(), exponential(), local_gaussian(), unweighted()}) {
    for (const DefinedGraph& graph :
         {epsilon_graph(), knn_graph(), mutual_knn_graph(), full_graph()}) {
      CAPTURE(kernel.name, graph.name, tolerance);
      const Matrix weights = textbook_affinity(distance, kernel, graph);
      const Matrix built = dense(pipeline_of({kernel.policy, graph.policy}).affinity(input));
      CHECK(difference(built, weights, {1e3 * std::numeric_limits<Scalar>::epsilon(), 1e-16}) ==
            none);

      for (const AnyLaplacian& laplacian : named_laplacians()) {
        const DenseOracle oracle(weights, laplacian);
        for (const AnyClusterer& clusterer : all_clusterers()) {
          CAPTURE(policy_name(laplacian), policy_name(clusterer));
          const Result<Scalar> result =
              pipeline_of({kernel.policy, graph.policy, laplacian, clusterer})
                  .fit(input, 3, options);
          CHECK(result.clusters == 3);
          CHECK(broken_promise(result, 100) == none);
          CHECK(oracle.eigenvalue_error(result.eigenvalues, tolerance) == none);
        }
      }
    }
  }
}

}  // namespace

TEST_CASE("Every combination of policies matches the oracles to 1 % by default") {
  REQUIRE(Options{}.tolerance == 0.01);
  check_every_combination<double>(0.01);
  check_every_combination<float>(0.01);
}

TEST_CASE("Every combination of policies matches the oracles to 1e-8 on request") {
  check_every_combination<double>(1e-8);
}

TEST_CASE("Every graph, textbook Laplacian, decaying kernel and clusterer finds clear groups") {
  const Matrix points = stacked(lattice(49, 2), lattice(36, 2).array() + 12);
  for (const AnyKernel& kernel :
       std::vector<AnyKernel>{AutoKernel{}, Gaussian{}, Exponential{}, LocalGaussian{}}) {
    for (const AnyGraph& graph : point_graphs()) {
      for (const AnyLaplacian& laplacian : textbook_laplacians()) {
        for (const AnyClusterer& clusterer : all_clusterers()) {
          CAPTURE(policy_name(kernel), policy_name(graph), policy_name(laplacian),
                  policy_name(clusterer));
          CHECK(pipeline_of({kernel, graph, laplacian, clusterer}).fit(points, 2).labels ==
                groups_of({49, 36}));
        }
      }
    }
  }
}

TEST_CASE("Policies may be named by type, by value or in a variant, in any order") {
  const Matrix points = blobs({30, 30}, {.apart = 3});
  const auto by_type =
      SpectralClustering<Gaussian, KnnGraph, SymmetricLaplacian, KMeans>{}.fit(points, 2);
  const auto by_value =
      SpectralClustering{KMeans{}, SymmetricLaplacian{}, KnnGraph{}, Gaussian{}}.fit(points, 2);
  const auto by_variant =
      pipeline_of({Gaussian{}, KnnGraph{}, SymmetricLaplacian{}, KMeans{}}).fit(points, 2);

  for (const Result<double>& result : {by_value, by_variant}) {
    CHECK(result.labels == by_type.labels);
    CHECK(difference(result.eigenvalues, by_type.eigenvalues, {.relative = 0}) == none);
  }
}

TEST_CASE("Naming the defaults is the same as naming nothing") {
  const Matrix points = blobs({30, 30}, {.apart = 3});
  const auto unnamed = SpectralClustering{}.fit(points, 2);
  const auto named =
      SpectralClustering<AutoKernel, AutoGraph, AutoLaplacian, AutoClusterer>{}.fit(points, 2);

  CHECK(named.labels == unnamed.labels);
  CHECK(difference(named.eigenvalues, unnamed.eigenvalues, {.relative = 0}) == none);
}

TEST_CASE("A pipeline keeps no state between fits") {
  const SpectralClustering pipeline{Gaussian{}, KMeans{}};
  const Matrix points = uniform_points(300, 2);
  const Labels before = pipeline.fit(points, 5).labels;

  CHECK(pipeline.fit(blobs({20, 20}) * 1000, 2).labels == groups_of({20, 20}));
  CHECK(pipeline.fit(points, 5).labels == before);
}

TEST_CASE("Tiny inputs get the obvious labels") {
  const SpectralClustering pipeline;

  CHECK(pipeline.fit(on_a_line({3}), 1).labels == Labels{0});
  CHECK(pipeline.fit(on_a_line({3, 4}), 2).labels == Labels{0, 1});
  CHECK(pipeline.fit(on_a_line({0, 1, 2, 10, 11, 12}), 2).labels == groups_of({3, 3}));
  CHECK(pipeline.fit_affinity(clique(3), 3).labels == Labels{0, 1, 2});
  CHECK(pipeline.fit_affinity(isolated(1), 1).labels == Labels{0});
}

TEST_CASE("Every policy copes with one, two and three points") {
  for (const AnyKernel& kernel : std::vector<AnyKernel>{AutoKernel{}, Gaussian{}, Exponential{},
                                                        LocalGaussian{}, Unweighted{}}) {
    for (const AnyGraph& graph : point_graphs()) {
      for (const int n : {1, 2, 3}) {
        CAPTURE(policy_name(kernel), policy_name(graph), n);
        CHECK(pipeline_of({kernel, graph}).fit(normal_points(n, 2), n).labels ==
              first_labels({0, 1, 2}, n));
      }
    }
  }
}

}  // namespace spectral::test
