#include "checks.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

namespace {

using ListedRows = std::vector<std::vector<std::pair<int, double>>>;

Graph graph_with_rows(const ListedRows& rows, Run& run) {
  std::vector<int> sizes;
  for (const auto& row : rows) sizes.push_back(static_cast<int>(row.size()));
  Graph graph(sizes, run);
  graph.write_rows(run, [&](int i, Graph::NewRow row) {
    for (const auto& entry : rows[i]) std::tie(*row.neighbors++, *row.weights++) = entry;
  });
  return graph;
}

struct GivenEdges {
  ListedRows rows;
  [[nodiscard]] Graph build(Geometry& geometry, const KernelChoice& /*kernel*/) const {
    return graph_with_rows(rows, geometry.run());
  }
};

struct LopsidedKernel {
  [[nodiscard]] static Similarity bind(Geometry& /*geometry*/) {
    return {[](int i, Span<const int> others, double* values) {
      for (Index t = 0; t < others.size(); ++t) values[t] = i == 7 && others[t] == 8 ? 2 : 1;
    }};
  }
};

}  // namespace

TEST_CASE("A graph's matrix views its weights, in whatever order the rows were written") {
  const int n = GENERATE(5, 30, 100, 300);  // each way of sorting a row
  const Matrix weights = tabulate_pairs(n, [](int i, int j) { return (i + j) % 9 * (i + 1); });
  ListedRows rows(n);
  for (int i = 0; i < n; ++i) {
    for (const int j : Rng(i).permutation(n)) {
      if (weights(i, j) > 0) rows[i].emplace_back(j, weights(i, j));
    }
  }
  const Options options;
  Run run(options);
  const Graph sparse = graph_with_rows(rows, run);
  Graph complete = Graph::complete(n, run);
  complete.write_rows(run, [&](int i, const Graph::NewRow& row) {
    for (int j = 0; j < n; ++j) row.weights[j] = weights(i, j);
  });

  const Eigen::SparseMatrix<double, Eigen::RowMajor> sum = sparse.matrix() + complete.matrix();
  for (const Graph::Matrix& view : {sparse.matrix(), complete.matrix()}) {
    CHECK(difference(tabulate(n, n, [&](int i, int j) { return view.coeff(i, j); }), weights) ==
          none);
    CHECK(view.sum() == weights.sum());
  }
  CHECK(difference(tabulate(n, n, [&](int i, int j) { return sum.coeff(i, j) / 2; }), weights) ==
        none);
  CHECK(sparse.matrix().valuePtr() == sparse.row(0).weights);
  CHECK(sparse.matrix().innerIndexPtr() == sparse.row(0).neighbors);
}

TEST_CASE("What a graph policy builds is checked, and the rows are named") {
  const auto with_last = [](const ListedRows::value_type& last) {
    return SpectralClustering{GivenEdges{{{{1, 1}}, {{2, 3}, {0, 1}}, last}}}.affinity(
        on_a_line({0, 1, 2}));
  };

  CHECK(with_last({{1, 3 + 2e-6}}).coeff(1, 2) == Approx(3 + 1e-6).epsilon(1e-12));
  CHECK_REJECTS("3 for rows 1 and 2 but 4 for rows 2 and 1", with_last({{1, 4}}));
  CHECK_REJECTS("3 for rows 1 and 2 but 0 for rows 2 and 1", with_last({}));
  CHECK_REJECTS("-3 for rows 2 and 1", with_last({{1, -3}}));
  CHECK_REJECTS("nan for rows 2 and 1", with_last({{1, not_a_number}}));
  CHECK_REJECTS("inf for rows 2 and 1", with_last({{1, infinity}}));
  CHECK_REJECTS("row 2 the neighbour 3", with_last({{1, 3}, {3, 1}}));
  CHECK_REJECTS("row 2 the neighbour -1", with_last({{1, 3}, {-1, 1}}));
  CHECK_REJECTS("row 1 twice for row 2", with_last({{1, 2}, {0, 0}, {1, 1}}));
  CHECK_REJECTS("row 2 to itself", with_last({{1, 3}, {2, 1}}));
}

TEST_CASE("One asymmetric weight from a bound kernel is noticed") {
  const SpectralClustering pipeline{LopsidedKernel{}, GridGraph{.width = 5000}};

  CHECK_REJECTS("2 for rows 7 and 8 but 1 for rows 8 and 7", pipeline.affinity(lattice(5000, 1)));
}

}  // namespace spectral::test
