// The pipeline cannot tell a default from a caller's policy that forwards to it.

#include "policies.hpp"
#include "trials.hpp"

namespace spectral::test {
namespace {

struct ForwardedKernel {
  static Similarity bind(Geometry& geometry) { return AutoKernel::bind(geometry); }
};

struct ForwardedGraph {
  static constexpr Numbering numbering = AutoGraph::numbering;
  static std::vector<int> merge(Geometry& geometry) { return AutoGraph{}.merge(geometry); }
  static Graph build(Geometry& geometry, const KernelChoice& kernel) {
    return AutoGraph{}.build(geometry, kernel);
  }
};

struct ForwardedLaplacian {
  static Pencil pencil(const Graph& graph) { return AutoLaplacian::pencil(graph); }
};

struct ForwardedSolver {
  static Eigenpairs solve(const Eigenproblem& problem) { return AutoSolver::solve(problem); }
};

struct ForwardedRule {
  int min = 1;
  int max = 20;
  static ChosenCount choose(const Counting& counting) { return AutoK{}.choose(counting); }
};

struct ForwardedClusterer {
  static std::vector<int> label(const Embedding& embedding) {
    return AutoClusterer::label(embedding);
  }
};

using Forwarded = SpectralClustering<ForwardedKernel, ForwardedGraph, ForwardedLaplacian,
                                     ForwardedSolver, ForwardedRule, ForwardedClusterer>;

}  // namespace

TEST_CASE("Policies that forward to the defaults give the defaults' labels") {
  const Matrix near_copies =
      repeated(blobs({80, 80}, {.apart = 4}), 6) + 1e-4 * normal_points(960, 2);
  for (const Matrix& points : {blobs({300, 200, 100}, {.apart = 3}), blobs({200, 200}, {30, 3}),
                               blobs({900, 30, 1}, {.apart = 30}), near_copies}) {
    for (const ClusterCount& k :
         {ClusterCount(2), ClusterCount(5), ClusterCount(70), ClusterCount()}) {
      CHECK(Forwarded{}.fit(points, k).labels == SpectralClustering{}.fit(points, k).labels);
    }
  }
  const Matrix network = disjoint({planted({150, 150, 150}, 0.04, 0.01), clique(3), isolated(2)});
  for (const ClusterCount& k : {ClusterCount(3), ClusterCount()}) {
    CHECK(Forwarded{}.fit_affinity(network, k).labels ==
          SpectralClustering{}.fit_affinity(network, k).labels);
  }
}

TEST_CASE("A kernel that forwards to the default takes the graph's suggestion too") {
  const Matrix points = blobs({40, 40});
  const Matrix weights = dense(SpectralClustering<ForwardedKernel, FullGraph>{}.affinity(points));
  CHECK(difference(weights, dense(SpectralClustering<Gaussian, FullGraph>{}.affinity(points))) ==
        none);
}

TEST_CASE("A trace of regularisation does not make points a network") {
  const SpectralClustering pipeline{RegularizedLaplacian{.tau = 1e-12}};
  CHECK(pipeline.fit(moons(300, 300, 0.05), AutoK{}).labels == groups_of({300, 300}));
}

TEST_CASE("The affinity is the graph that a fit clusters, whatever k is") {
  const Matrix points = blobs({60, 40, 50}, {.apart = 30});
  const SpectralClustering<SymmetricLaplacian> pipeline;
  const Matrix weights = dense(pipeline.affinity(points));
  for (const int k : {3, 5}) {
    const auto direct = pipeline.fit(points, k, {.tolerance = 1e-9});
    const auto given = pipeline.fit_affinity(weights, k, {.tolerance = 1e-9});
    CHECK(direct.report.edges == given.report.edges);
    CHECK(difference(direct.eigenvalues, given.eigenvalues, {.relative = 1e-6}) == none);
  }
}

}  // namespace spectral::test
