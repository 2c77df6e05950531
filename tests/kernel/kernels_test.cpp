#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "textbook.hpp"

namespace spectral::test {

TEST_CASE("The kernels have their textbook values") {
  const auto weight = [](const AnyKernel& kernel) {
    return pipeline_of({kernel, FullGraph{}}).affinity(on_a_line({0, 3, 7})).coeff(0, 2);
  };

  CHECK(weight(Gaussian{.sigma = 2}) == Approx(std::exp(-49.0 / 8)));
  CHECK(weight(Exponential{.sigma = 2}) == Approx(std::exp(-3.5)));
  CHECK(weight(LocalGaussian{.neighbor = 1}) == Approx(std::exp(-49.0 / (3 * 4))));
  CHECK(weight(Unweighted{}) == 1);
}

TEST_CASE("Weights are right to rounding from 1 down to 1e-300") {
  const Matrix points = uniform_points(150, 1) * 690;
  const DefinedKernel kernel = exponential(fixed_length(1));
  const Matrix built =
      dense(pipeline_of({kernel.policy, KnnGraph{.neighbors = 149}}).affinity(points));

  CHECK(difference(built, kernel.definition(euclidean_distances(points)), {1e-14, 0}) == none);
}

TEST_CASE("Kernels follow their parameters and rules, on copies too") {
  for (const Matrix& points :
       {normal_points(60, 3), integer_points(60, 2, 4), repeated(normal_points(5, 2), 12)}) {
    const Matrix distance = euclidean_distances(points);
    for (const DefinedKernel& kernel :
         {gaussian(), gaussian(mean_length(3)), gaussian(tree_length()),
          exponential(mean_length(20)), exponential(tree_length()), local_gaussian(),
          local_gaussian(2)}) {
      CAPTURE(kernel.name);
      CHECK(difference(dense(pipeline_of({kernel.policy, FullGraph{}}).affinity(points)),
                       kernel.definition(distance), {.absolute = 2e-16}) == none);
    }
  }
}

TEST_CASE("The default kernel gives symmetric positive weights on any graph") {
  const Matrix points = stacked(normal_points(100, 2), Matrix{{1e4, 0}});
  const Matrix edges = knn_graph(5).definition(euclidean_distances(points));
  const Matrix weights = dense(SpectralClustering{KnnGraph{.neighbors = 5}}.affinity(points));

  CHECK(difference(weights, weights.transpose(), {.relative = 1e-14}) == none);
  CHECK(difference(weights.cwiseSign(), edges) == none);
}

TEST_CASE("The default kernel copes with a vertex of very high degree") {
  // The hub is every other point's nearest neighbour.
  Matrix indices = Matrix::Zero(6000, 1);
  indices(0) = 1;
  const auto weights = SpectralClustering<KnnGraph>{}.affinity(
      neighbor_lists(indices.cast<int>(), Matrix::Ones(6000, 1)));

  CHECK(weights.nonZeros() == 2 * 5999);
}

TEST_CASE("A PairKernel weighs the graph's edges by their rows, lower row first") {
  const Matrix points = integer_points(80, 2, 7);
  const Matrix distance = euclidean_distances(points);
  const PairKernel kernel{[](int i, int j) { return i < j ? 1000.0 * i + j : -1; }};

  for (const DefinedGraph& graph :
       {knn_graph(4), mutual_knn_graph(6), epsilon_graph(fixed_length(1.5)), full_graph()}) {
    CAPTURE(graph.name);
    const Matrix expected =
        tabulate_pairs(80, kernel.weight).cwiseProduct(graph.definition(distance));
    CHECK(difference(dense(SpectralClustering{kernel, graph.policy}.affinity(points)), expected) ==
          none);
  }
}

TEST_CASE("A PairKernel can part points that are equal") {
  const PairKernel by_half{[](int i, int j) { return i / 5 == j / 5 ? 1 : 0.01; }};

  CHECK(SpectralClustering{by_half, FullGraph{}}.fit(Matrix(Matrix::Zero(10, 2)), 2).labels ==
        groups_of({5, 5}));
}

TEST_CASE("A sigma under which every weight underflows is refused, with a better one") {
  const Matrix points = 1000 * lattice(50, 1);
  for (const AnyGraph& graph : point_graphs()) {
    CAPTURE(policy_name(graph));
    const auto pipeline = pipeline_of({Gaussian{.sigma = 0.001}, graph});
    CHECK_REJECTS("sigma is 0.001, so small that every weight underflows", pipeline.fit(points, 2));
    CHECK_REJECTS("try about 3", pipeline.fit(points, 2));
  }
}

TEST_CASE("A kernel's bad parameter is named") {
  const auto fit_with = [](const AnyKernel& kernel) {
    return pipeline_of({kernel}).fit(normal_points(10, 2), 2);
  };

  CHECK_REJECTS("Gaussian::sigma is 0; it must be positive", fit_with(Gaussian{.sigma = 0}));
  CHECK_REJECTS("Gaussian::sigma is nan", fit_with(Gaussian{.sigma = not_a_number}));
  CHECK_REJECTS("Exponential::sigma is -2", fit_with(Exponential{.sigma = -2}));
  CHECK_REJECTS("Exponential::sigma is inf", fit_with(Exponential{.sigma = infinity}));
  CHECK_REJECTS("LocalGaussian::neighbor is 0", fit_with(LocalGaussian{.neighbor = 0}));
  CHECK_REJECTS("LocalGaussian::neighbor is 10", fit_with(LocalGaussian{.neighbor = 10}));
  CHECK_REJECTS("MeanKnnDistance::neighbor is 10",
                fit_with(Gaussian{.sigma = MeanKnnDistance{.neighbor = 10}}));
  CHECK_REJECTS("PairKernel", SpectralClustering<PairKernel>{}.fit(normal_points(10, 2), 2));
}

}  // namespace spectral::test
