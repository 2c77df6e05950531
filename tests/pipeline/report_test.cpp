#include "checks.hpp"
#include "dense_oracle.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

void check_cuts(const Matrix& graph, const Result<double>& result) {
  const double total = graph.sum();
  const Eigen::VectorXd degrees = graph.rowwise().sum();
  std::vector<double> cut(result.clusters);
  std::vector<double> volume(result.clusters);
  double modularity = 0;
  for (int i = 0; i < graph.rows(); ++i) {
    for (int j = 0; j < graph.rows(); ++j) {
      const bool together = result.labels[i] == result.labels[j];
      volume[result.labels[i]] += graph(i, j);
      cut[result.labels[i]] += together ? 0 : graph(i, j);
      modularity += together ? (graph(i, j) - degrees[i] * degrees[j] / total) / total : 0;
    }
  }

  REQUIRE(std::ssize(result.report.conductance) == result.clusters);
  double ncut = 0;
  for (int c = 0; c < result.clusters; ++c) {
    ncut += cut[c] / volume[c];
    CHECK(result.report.conductance[c] == Approx(cut[c] / std::min(volume[c], total - volume[c])));
  }
  CHECK(result.report.ncut == Approx(ncut));
  CHECK(result.report.modularity == Approx(modularity));
  CHECK(result.report.edges == graph.count() / 2);
}

}  // namespace

TEST_CASE("Ncut, conductance and modularity match their definitions") {
  const Matrix graph = reweighted(planted({80, 20, 30}, 0.4, 0.05), 0.1);
  for (const int k : {2, 3, 7}) check_cuts(graph, SpectralClustering{}.fit_affinity(graph, k));

  const Matrix points = uniform_points(200, 2);
  const SpectralClustering<Gaussian, KnnGraph> pipeline;
  check_cuts(dense(pipeline.affinity(points)), pipeline.fit(points, 5));
}

TEST_CASE("The cuts are those of the whole graph, strays included") {
  const Matrix graph = disjoint({barbell(), clique(2)});

  check_cuts(graph, SpectralClustering{}.fit_affinity(graph, 2));
}

TEST_CASE("One cluster has no cut") {
  const Report report = SpectralClustering{}.fit_affinity(barbell(), 1).report;

  CHECK(report.ncut == 0);
  CHECK(report.conductance == std::vector{0.0});
  CHECK(report.modularity == Approx(0).margin(1e-12));
}

TEST_CASE("The next eigenvalue is estimated from above, and gives the gap") {
  const Matrix graph = planted({70, 70, 70}, 0.3, 0.02);
  const double truth = DenseOracle(graph, SymmetricLaplacian{}).eigenvalues()[3];
  for (const Solver solver : all_solvers()) {
    CAPTURE(name(solver));
    const auto result =
        SpectralClustering<SymmetricLaplacian>{}.fit_affinity(graph, 3, {.solver = solver});

    CHECK(result.report.next_eigenvalue >= truth * (1 - 1e-5));
    CHECK(result.report.next_eigenvalue <= truth * 1.25);
    CHECK(result.report.gap == Approx(result.report.next_eigenvalue - result.eigenvalues[2]));
  }
}

TEST_CASE("The report names the policies, and only the parameters that were used") {
  const Matrix points = blobs({30, 30}, {.apart = 4});
  const Report named = pipeline_of({Exponential{.sigma = 2}, EpsilonGraph{.radius = 3},
                                    RegularizedLaplacian{.tau = 0.5}, Discretize{}})
                           .fit(points, 2)
                           .report;

  CHECK(named.kernel == "Exponential");
  CHECK(named.graph == "EpsilonGraph");
  CHECK(named.laplacian == "RegularizedLaplacian");
  CHECK(named.clusterer == "Discretize");
  CHECK(named.sigma.value_or(0) == 2);
  CHECK(named.radius.value_or(0) == 3);
  CHECK(named.regularization.value_or(0) == 0.5);
  CHECK(!named.neighbors);
  CHECK(named.candidates.empty());

  CHECK(SpectralClustering{}.fit(points, 2).report.graph == "AutoGraph");
  CHECK(SpectralClustering<FullGraph>{}.fit(points, 2).report.kernel == "Gaussian");
  CHECK(SpectralClustering<FullGraph>{}.fit_affinity(barbell(), 2).report.graph == "given");
}

TEST_CASE("Confidence compares the distances to the own centre and to the next") {
  const auto result =
      SpectralClustering<SymmetricLaplacian, KMeans>{}.fit(blobs({80, 80, 80}, {.apart = 3}), 3);
  Matrix centers = Matrix::Zero(3, 3);
  for (int i = 0; i < 240; ++i)
    centers.row(result.labels[i]) +=
        result.embedding.row(i) / result.report.sizes[result.labels[i]];
  const Matrix expected = tabulate(240, 1, [&](int i, int) {
    Eigen::VectorXd apart = (centers.rowwise() - result.embedding.row(i)).rowwise().norm();
    const double own = std::exchange(apart[result.labels[i]], infinity);
    return 1 - own / apart.minCoeff();
  });

  CHECK(difference(on_a_line({result.confidence.begin(), result.confidence.end()}), expected,
                   {0, 1e-3}) == none);
}

TEST_CASE("A vertex midway between two clusters has the least confidence") {
  Matrix graph = disjoint({clique(20), clique(20), isolated(1)});
  join(graph, 40, 0);
  join(graph, 40, 20);
  const std::vector<float> confidence = SpectralClustering{}.fit_affinity(graph, 2).confidence;

  CHECK(confidence[40] < 0.2);
  CHECK(*std::min_element(confidence.begin(), confidence.begin() + 40) > 0.8);
}

TEST_CASE("Clear clusters need no note") {
  CHECK(notes_of(SpectralClustering{}.fit(blobs({100, 100, 100}), 3).report) == none);
  CHECK(notes_of(SpectralClustering{}.fit_affinity(barbell(), 2).report) == none);
}

TEST_CASE("Notes say what is doubtful, and what to change") {
  const auto notes_for = [](const Matrix& graph, const ClusterCount& k,
                            const AnyLaplacian& laplacian = SymmetricLaplacian{}) {
    return notes_of(pipeline_of({.laplacian = laplacian}).fit_affinity(graph, k).report);
  };
  Matrix pendant = disjoint({clique(30), isolated(1)});
  join(pendant, 0, 30);

  CHECK_THAT(notes_for(cycle(40), 2), ContainsSubstring("may not have 2 clusters"));
  CHECK_THAT(notes_for(ring_of_cliques(4, 10), Eigengap{.min = 2, .max = 4}),
             ContainsSubstring("raise max"));
  CHECK_THAT(notes_for(clique(20), 5), ContainsSubstring("try a smaller k"));
  CHECK_THAT(notes_for(pendant, 2, UnnormalizedLaplacian{}), ContainsSubstring("smallest degree"));
  CHECK_THAT(notes_for(barbell(), 2, UnnormalizedLaplacian{}),
             !ContainsSubstring("smallest degree"));
}

}  // namespace spectral::test
