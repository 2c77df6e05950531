#include "brute_force.hpp"
#include "checks.hpp"
#include "dense_oracle.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

struct CauchyKernel {
  [[nodiscard]] double weight(double distance) const { return 1 / (1 + distance * distance); }
};

struct ConstantKernel {
  double value;
  [[nodiscard]] double weight(double /*distance*/) const { return value; }
};

struct ListedGraph {
  std::vector<Edge> list;
  [[nodiscard]] std::vector<Edge> edges(Geometry& /*geometry*/) const { return list; }
};

/// Joins each point to its m-th neighbour alone.
struct MthNeighborGraph {
  int m;
  [[nodiscard]] std::vector<Edge> edges(Geometry& geometry) const {
    std::vector<Edge> list(geometry.size());
    for (int i = 0; i < geometry.size(); ++i)
      list[i] = {i, geometry.nearest(m).neighbors(i)[m - 1]};
    return list;
  }
};

struct ShiftedLaplacian {
  [[nodiscard]] Pencil pencil(const Graph& graph) const {
    return {.shift = 2, .mass = graph.degrees().array() + 2, .unit_rows = true};
  }
};

struct FixedLaplacian {
  Pencil fixed;
  [[nodiscard]] Pencil pencil(const Graph& /*graph*/) const { return fixed; }
};

struct FiedlerSign {
  static constexpr std::string_view name = "FiedlerSign";
  [[nodiscard]] std::vector<int> label(const Embedding& embedding) const {
    std::vector<int> labels(embedding.rows.rows());
    for (int i = 0; i < embedding.rows.rows(); ++i) labels[i] = embedding.rows(i, 1) > 0 ? 1 : 0;
    return labels;
  }
};

struct FixedClusterer {
  std::vector<int> labels;
  [[nodiscard]] std::vector<int> label(const Embedding& /*embedding*/) const { return labels; }
};

static_assert(KernelPolicy<CauchyKernel> && !GraphPolicy<CauchyKernel>);
static_assert(GraphPolicy<ListedGraph> && !LaplacianPolicy<ListedGraph>);
static_assert(LaplacianPolicy<ShiftedLaplacian> && !ClustererPolicy<ShiftedLaplacian>);
static_assert(ClustererPolicy<FiedlerSign> && !KernelPolicy<FiedlerSign>);
static_assert(Policy<std::variant<Gaussian, CauchyKernel>> &&
              !Policy<std::variant<Gaussian, KMeans>>);

}  // namespace

TEST_CASE("A caller's kernel weighs the distances") {
  const Matrix points = normal_points(40, 3);
  const Matrix distance = euclidean_distances(points);
  const Matrix expected =
      tabulate_pairs(40, [&](int i, int j) { return CauchyKernel{}.weight(distance(i, j)); });

  CHECK(difference(dense(SpectralClustering{CauchyKernel{}, FullGraph{}}.affinity(points)),
                   expected) == none);
}

TEST_CASE("A caller's graph sees the caller's row numbers") {
  const Matrix points = normal_points(40, 2);
  const Matrix distance = euclidean_distances(points);
  Matrix expected = isolated(40);
  for (int i = 0; i < 40; ++i) join(expected, i, nearest_to(i, distance, 3).back());

  CHECK(difference(dense(SpectralClustering{MthNeighborGraph{3}, Unweighted{}}.affinity(points)),
                   expected) == none);
}

TEST_CASE("Loops and repeats in a caller's graph are dropped") {
  const SpectralClustering pipeline{ListedGraph{{{0, 1}, {1, 0}, {1, 1}, {2, 1}, {0, 1}}},
                                    Unweighted{}};

  CHECK(difference(dense(pipeline.affinity(normal_points(3, 2))), path(3)) == none);
}

TEST_CASE("A caller's Laplacian states the eigenproblem") {
  const Matrix graph = planted({60, 60}, 0.3, 0.02);
  const auto result =
      SpectralClustering{ShiftedLaplacian{}}.fit_affinity(graph, 4, {.tolerance = 1e-8});

  CHECK(DenseOracle(graph, RegularizedLaplacian{.tau = 2})
            .eigenvalue_error(result.eigenvalues, 1e-8) == none);
}

TEST_CASE("A caller's clusterer decides the labels, which are then renumbered") {
  const SpectralClustering pipeline{SymmetricLaplacian{}, FixedClusterer{{2, 0, 2, 1}}};

  CHECK(pipeline.fit_affinity(path(4), 3).labels == Labels{0, 1, 0, 2});
}

TEST_CASE("A cluster that a clusterer leaves empty is filled") {
  const auto result = SpectralClustering{FixedClusterer{Labels(9, 0)}}.fit_affinity(path(9), 4);

  CHECK(result.clusters == 4);
  CHECK(broken_promise(result, 9) == none);
}

TEST_CASE("A caller's policies work together, and are reported by name if they have one") {
  const ListedGraph chain{{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}}};
  const SpectralClustering pipeline{FiedlerSign{}, chain, ShiftedLaplacian{}, CauchyKernel{}};
  const auto result = pipeline.fit(on_a_line({0, 1, 2, 5, 6, 7}), 2);

  CHECK(result.labels == groups_of({3, 3}));
  CHECK(result.report.clusterer == "FiedlerSign");
  CHECK(result.report.kernel == "custom");
  CHECK(result.report.graph == "custom");
  CHECK(result.report.laplacian == "custom");
}

TEST_CASE("What a caller's policy returns is checked") {
  const Matrix points = on_a_line({0, 1, 3, 6});
  const auto fit_with = [&](const auto& policy) {
    return SpectralClustering{policy}.fit(points, 2);
  };

  CHECK_REJECTS("the kernel gave -1 for rows", fit_with(ConstantKernel{-1}));
  CHECK_REJECTS("the kernel gave inf", fit_with(ConstantKernel{infinity}));
  CHECK_REJECTS("the kernel gave nan", fit_with(ConstantKernel{not_a_number}));
  CHECK_REJECTS("the edge (0, 4)", fit_with(ListedGraph{{{0, 4}}}));
  CHECK_REJECTS("the edge (-1, 2)", fit_with(ListedGraph{{{-1, 2}}}));
  CHECK_REJECTS("a neighbour count is 0", fit_with(MthNeighborGraph{0}));
  CHECK_REJECTS("Pencil::shift is -1",
                fit_with(FixedLaplacian{{.shift = -1, .mass = Eigen::VectorXd::Ones(4)}}));
  CHECK_REJECTS("Pencil::mass has 3 entries",
                fit_with(FixedLaplacian{{.mass = Eigen::VectorXd::Ones(3)}}));
  CHECK_REJECTS("Pencil::mass[2] is -5",
                fit_with(FixedLaplacian{{.mass = on_a_line({1, 1, -5, 1})}}));
  CHECK_REJECTS("the clusterer gave 3 labels", fit_with(FixedClusterer{{0, 1, 0}}));
  CHECK_REJECTS("the clusterer gave label 2", fit_with(FixedClusterer{{0, 1, 2, 0}}));
  CHECK_REJECTS("the clusterer gave label -1", fit_with(FixedClusterer{{0, 1, -1, 0}}));
}

}  // namespace spectral::test
