#include "checks.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {
namespace {

// Counts of words, of which some are far commoner, and each likelier in documents of its topic.
Matrix topic_table(const Labels& rows, const Labels& columns, double inside, double across) {
  Rng rng(1);
  return tabulate(std::ssize(rows), std::ssize(columns), [&](int i, int j) {
    const double chance = (rows[i] == columns[j] ? inside : across) * (j % 5 == 0 ? 2.5 : 0.7);
    return rng.chance(chance) ? rng.between(1, 3) : 0;
  });
}

Labels rows_then_columns(Labels rows, const Labels& columns) {
  rows.insert(rows.end(), columns.begin(), columns.end());
  return rows;
}

}  // namespace

TEST_CASE("Rows and columns of a topic get one label, however the table is stored") {
  const Labels rows = groups_of({60, 90, 50});
  const Labels columns = groups_of({40, 50, 45});
  const Matrix table = topic_table(rows, columns, 0.3, 0.02);
  const SpectralClustering pipeline;
  const BipartiteResult<double> result = pipeline.fit_bipartite(table, 3);
  const Labels both = rows_then_columns(result.labels, result.column_labels);

  CHECK(adjusted_rand(both, rows_then_columns(rows, columns)) > 0.98);
  CHECK(broken_promise<double>(result, 200) == none);
  CHECK(result.column_confidence.size() == 135);

  const Eigen::SparseMatrix<double> by_column = table.sparseView();
  const RowMatrix<double> by_row = table;
  CHECK(pipeline.fit_bipartite(by_column, 3).column_labels == result.column_labels);
  CHECK(pipeline.fit_bipartite(by_row, 3).labels == result.labels);
  for (const double scale : {1e-150, 1e150}) {
    CHECK(pipeline.fit_bipartite(Matrix(scale * table), 3).labels == result.labels);
  }
  CHECK(adjusted_rand(pipeline.fit_bipartite(Matrix(table.transpose()), 3).labels, columns) > 0.95);
  CHECK(pipeline.fit_bipartite(table, AutoK{1, 8}).clusters == 3);
}

TEST_CASE("A table's eigenpairs are those of its graph") {
  const Matrix table = topic_table(groups_of({70, 70, 70}), groups_of({30, 30, 30}), 0.2, 0.03);
  const Matrix graph = tabulate_pairs(
      300, [&](int i, int j) { return i < 210 && j >= 210 ? table(i, j - 210) : 0; });
  const auto exact = pipeline_of({.laplacian = RegularizedLaplacian{}})
                         .fit_affinity(graph, 3, {.solver = Solver::dense});
  const auto result = SpectralClustering{}.fit_bipartite(table, 3);

  CHECK(difference(result.eigenvalues, exact.eigenvalues, {.relative = 1e-2}) == none);
  CHECK(difference(result.embedding.cwiseAbs(), exact.embedding.topRows(210).cwiseAbs(),
                   {.absolute = 0.1}) == none);

  const auto named = pipeline_of({.laplacian = SymmetricLaplacian{}, .clusterer = KMeans{}});
  const auto textbook = named.fit_bipartite(table, 3);
  CHECK(rows_then_columns(textbook.labels, textbook.column_labels) ==
        named.fit_affinity(graph, 3).labels);
}

TEST_CASE("Empty rows and columns take no cluster, and are reported") {
  for (const int each : {4, 80}) {
    CAPTURE(each);
    const Labels topics = groups_of({each, each});
    Matrix table = Matrix::Zero(2 * each + 2, 2 * each + 1);
    table.topLeftCorner(2 * each, 2 * each) = topic_table(topics, topics, each > 4 ? 0.3 : 2, 0.01);
    const auto result = SpectralClustering{}.fit_bipartite(table, 2);

    CHECK(first_labels(result.labels, 2 * each) == topics);
    CHECK(first_labels(result.column_labels, 2 * each) == topics);
    CHECK(result.confidence.back() == 0);
    CHECK(result.column_confidence.back() == 0);
    CHECK_THAT(notes_of(result.report), ContainsSubstring("2 rows and 1 columns are empty"));
  }
}

TEST_CASE("Tables of one cell, of low rank, and along a band") {
  const SpectralClustering pipeline;
  const Matrix blocks =
      tabulate(300, 100, [](int i, int j) { return (i < 60) == (j < 70) ? 1 : 0.01; });
  const Matrix band = tabulate(300, 300, [](int i, int j) { return std::abs(i - j) < 3; });

  CHECK(pipeline.fit_bipartite(Matrix(Matrix::Ones(1, 1)), 1).column_labels == Labels{0});
  CHECK(pipeline.fit_bipartite(blocks, 2).labels == groups_of({60, 240}));
  CHECK(adjusted_rand(pipeline.fit_bipartite(band, 2).labels, groups_of({150, 150})) > 0.9);
}

TEST_CASE("Options speak of a table's rows") {
  const Labels topics = groups_of({40, 40});
  const Matrix table = topic_table(topics, topics, 0.4, 0.01);
  const SpectralClustering pipeline;
  Labels known(80, -1);
  known[0] = 1;
  const auto result =
      pipeline.fit_bipartite(table, 2, {.weights = std::vector(80, 2.0), .known_labels = known});

  CHECK(result.labels[39] == 1);
  CHECK(result.column_labels[79] == 0);
  CHECK_REJECTS("from 0 to 79", pipeline.fit_bipartite(table, 2, {.must_link = {{0, 80}}}));
  CHECK_REJECTS("each of the 80 rows", pipeline.fit_bipartite(table, 2, {.weights = {1.0}}));
}

TEST_CASE("A bad table is refused") {
  const SpectralClustering pipeline;
  Matrix table = Matrix::Zero(3, 5);

  CHECK_REJECTS("largest sum of a row or column is 0", pipeline.fit_bipartite(table, 2));
  CHECK_REJECTS("0 x 5", pipeline.fit_bipartite(Matrix(0, 5), 1));
  CHECK_REJECTS("k is 4", pipeline.fit_bipartite(table, 4));
  for (const double bad : {-1.0, infinity, not_a_number}) {
    table(2, 4) = bad;
    CHECK_REJECTS("entry (2, 4)", pipeline.fit_bipartite(table, 2));
  }
}

}  // namespace spectral::test
