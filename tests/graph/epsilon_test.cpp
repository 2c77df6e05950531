#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "textbook.hpp"

namespace spectral::test {

TEST_CASE("The epsilon graph is unweighted, and includes pairs at exactly the radius") {
  const SpectralClustering pipeline{EpsilonGraph{.radius = 1}};

  CHECK(difference(dense(pipeline.affinity(lattice(100, 2))), product_of(path(10), path(10))) ==
        none);
}

TEST_CASE("The epsilon graph matches brute force, from nearly empty to complete") {
  for (const Matrix& points : {normal_points(300, 2), normal_points(300, 20),
                               integer_points(300, 3, 5), integer_points(300, 10, 2)}) {
    const Matrix distance = euclidean_distances(points);
    for (const double radius : {0.05, 1.0, 2.0, 5.0, 100.0}) {
      CAPTURE(points.cols(), radius);
      const DefinedKernel kernel = exponential(fixed_length(2));
      const DefinedGraph graph = epsilon_graph(fixed_length(radius));
      CHECK(difference(dense(pipeline_of({kernel.policy, graph.policy}).affinity(points)),
                       textbook_affinity(distance, kernel, graph)) == none);
    }
  }
}

TEST_CASE("The default radius is the least that connects the graph") {
  const Matrix points = blobs({80, 80, 80}, {.apart = 7});
  const Report report = SpectralClustering<EpsilonGraph>{}.fit(points, 3).report;
  const EpsilonGraph slightly_less{.radius = report.radius.value_or(0) * (1 - 1e-9)};

  CHECK(report.components == 1);
  CHECK(SpectralClustering{slightly_less}.fit(points, 3).report.components == 2);
}

TEST_CASE("A radius that is the mean of equal distances keeps those pairs") {
  const SpectralClustering pipeline{EpsilonGraph{.radius = MeanKnnDistance{.neighbor = 1}}};
  for (const int n : {6, 7, 10, 49, 100}) {
    CAPTURE(n);
    CHECK(difference(dense(pipeline.affinity(lattice(n, 1))), path(n)) == none);
  }
}

TEST_CASE("A bad radius is named") {
  CHECK_REJECTS("EpsilonGraph::radius is -1",
                SpectralClustering{EpsilonGraph{.radius = -1}}.fit(normal_points(10, 2), 2));
}

}  // namespace spectral::test
