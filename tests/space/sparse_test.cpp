#include <spectral/space/centroids.hpp>

#include "brute_force.hpp"
#include "checks.hpp"
#include "documents.hpp"
#include "points.hpp"
#include "recorded_neighbors.hpp"

namespace spectral::test {

namespace {

/// The share of the listed neighbours that are as near as the true ones. Each must be listed once,
/// and at its true distance.
template <class Scalar>
double checked_recall(const Data<Scalar>& data, const Matrix& distance, int count) {
  const double rounding = std::is_same_v<Scalar, float> ? 1e-6 : 1e-10;
  const RecordedNeighbors found = record_neighbors(data, count, {.search = Search::exact});
  const std::vector<double> farthest = neighbor_distances(distance, count);
  int hits = 0;
  int faults = 0;
  for (int i = 0; i < distance.rows(); ++i) {
    std::vector<bool> listed(farthest.size());
    listed[i] = true;
    for (int t = 0; t < count; ++t) {
      const auto j = static_cast<int>(found.indices(i, t));
      const double length = distance(i, j);
      faults += listed[j] || std::abs(found.lengths(i, t) - length) > rounding * length ? 1 : 0;
      faults += t > 0 && found.lengths(i, t) < found.lengths(i, t - 1) ? 1 : 0;
      listed[j] = true;
      hits += length <= farthest[i] * (1 + rounding) ? 1 : 0;
    }
  }
  CHECK(faults == 0);
  return 1.0 * hits / count / rows_in(distance);
}

Matrix mostly_zero(int count, int columns, double share) {
  Rng rng(3);
  return tabulate(count, columns, [&](int i, int j) {
    return j == i % columns || rng.chance(share) ? rng.normal() : 0;
  });
}

}  // namespace

TEST_CASE("Sparse search matches brute force") {
  const Matrix offset = tabulate(120, 6, [rng = std::make_shared<Rng>(1)](int, int j) {
    return j == 0 ? 1e9 : rng->normal();
  });
  const Matrix points =
      GENERATE_COPY(documents({70, 70}, {.terms = 200}),
                    documents({70, 70}, {.terms = 200, .length = 3}), mostly_zero(140, 200, 0.01),
                    mostly_zero(140, 10, 0.5), Matrix(1e-150 * mostly_zero(140, 30, 0.1)), offset);
  const Matrix distance = euclidean_distances(points);
  for (const int count : {5, 100}) {
    CHECK(checked_recall(euclidean(sparse_of(points)), distance, count) == 1);
  }
  const double radius =
      SpectralClustering<EpsilonGraph>{}.embed(sparse_of(points), 1).report().radius.value_or(0);
  CHECK(radius == Approx(longest_prim_edge(distance)).epsilon(1e-10));
  CHECK(SpectralClustering<EpsilonGraph>{}.embed(sparse_of(points), 1).report().components == 1);
}

TEST_CASE("Sparse search by cosine matches brute force") {
  const Matrix points = GENERATE(documents({70, 70}, {.terms = 200}), mostly_zero(140, 200, 0.01));
  const Matrix distance = euclidean_distances(unit_rows(points));
  for (const int count : {5, 100}) {
    CHECK(checked_recall(cosine(sparse_of(points)), distance, count) == 1);
    CHECK(checked_recall(cosine(sparse_of<float>(points)), distance, count) == 1);
  }
}

TEST_CASE("Approximate sparse search has the recall that it reports") {
  const auto points = sparse_of(documents({1000, 1000}, {.terms = 1000, .length = 60}));
  const RecordedNeighbors exact = record_neighbors(cosine(points), 4, {.search = Search::exact});
  const auto found = record_neighbors(cosine(points), 4, {.search = Search::approximate});
  int hits = 0;
  for (int i = 0; i < 2000; ++i) {
    for (int t = 0; t < 4; ++t) hits += found.lengths(i, t) <= exact.lengths(i, 3) ? 1 : 0;
  }
  CHECK(found.report.search == Search::approximate);
  CHECK(hits > 0.96 * 8000);
  CHECK(found.report.recall == Approx(hits / 8000.0).margin(0.02));

  const auto model =
      SpectralClustering{}.fit_model(cosine(points), 2, {.search = Search::approximate});
  const auto fresh = sparse_of(documents({100, 100}, {.terms = 1000, .length = 60, .seed = 2}));
  std::stringstream file;
  model.save(file);
  CHECK(Model<double>::load(file).assess(fresh).confidence == model.assess(fresh).confidence);
}

TEST_CASE("Rows that share no term make no hubs") {
  // Of one length up to rounding, as tf-idf is.
  const Matrix points =
      unit_rows(tabulate(300, 600, [](int i, int j) { return j / 2 == i ? 1 + i * (j % 2) : 0; }));
  for (const Data<float>& data :
       {cosine(sparse_of<float>(points)), euclidean(sparse_of<float>(points))}) {
    const Matrix listed = record_neighbors(data, 10).indices;
    std::vector<int> times(300);
    for (Index at = 0; at < listed.size(); ++at) ++times[static_cast<int>(listed(at))];
    CHECK(*std::max_element(times.begin(), times.end()) < 30);
  }
}

TEST_CASE("Every form of a sparse matrix gives the same labels") {
  const Matrix points = documents({60, 60, 60}, {.topical = 0.7});
  const SpectralClustering pipeline;
  const Eigen::SparseMatrix<double> by_columns = sparse_of(points);
  const auto result = pipeline.fit(cosine(by_columns), 3);
  CHECK(adjusted_rand(result.labels, groups_of({60, 60, 60})) > 0.95);

  // Spread over a million columns, in descending order, with each entry in two halves.
  std::vector<std::int64_t> starts{0};
  std::vector<std::int64_t> columns;
  std::vector<double> values;
  for (int i = 0; i < points.rows(); ++i) {
    for (Index j = points.cols() - 1; j >= 0; --j) {
      if (points(i, j) == 0 && j > 0) continue;
      columns.insert(columns.end(), 2, 1600 * j);
      values.insert(values.end(), 2, points(i, j) / 2);
    }
    starts.push_back(std::ssize(values));
  }
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, std::int64_t>> map(
      points.rows(), 1'000'000, starts.back(), starts.data(), columns.data(), values.data());
  CHECK(pipeline.fit(cosine(map), 3).labels == result.labels);
  CHECK(pipeline.fit(cosine(4 * by_columns), 3).labels == result.labels);
  CHECK(pipeline.fit(map, 3).labels == pipeline.fit(euclidean(by_columns), 3).labels);
}

TEST_CASE("Equal sparse rows are merged") {
  const Matrix points = documents({40, 40});
  const auto twice = sparse_of(stacked(points, 3 * points));
  CHECK(SpectralClustering{}
            .fit(cosine(sparse_of(stacked(points, 4 * points))), 2)
            .report.duplicates == 80);
  CHECK(SpectralClustering{}.fit(sparse_of(repeated(points, 3)), 2).report.duplicates == 160);
  CHECK(SpectralClustering{}.fit(twice, 2).report.duplicates == 0);
}

TEST_CASE("Bad sparse rows are named") {
  const SpectralClustering pipeline;
  Eigen::SparseMatrix<double> points = sparse_of(documents({5}));
  points.coeffRef(3, 77) = not_a_number;
  CHECK_REJECTS("row 3, column 77 is nan", pipeline.fit(points, 2));
  CHECK_REJECTS("every row is empty", pipeline.fit(cosine(Eigen::SparseMatrix<double>(4, 9)), 1));
  CHECK_REJECTS("0 columns", pipeline.fit(Eigen::SparseMatrix<double>(4, 0), 1));
  CHECK(pipeline.fit(Eigen::SparseMatrix<double>(4, 9), 1).labels == Labels(4, 0));
}

TEST_CASE("A sparse model labels sparse and dense rows") {
  const Matrix known = documents({60, 60}, {.topical = 0.8});
  const Matrix fresh = documents({20, 20}, {.topical = 0.8, .seed = 2});
  const auto model = SpectralClustering{}.fit_model(cosine(sparse_of(known)), 2);
  CHECK(model.predict(sparse_of(known)) == model.result().labels);
  CHECK(model.predict(sparse_of<float>(fresh)) == groups_of({20, 20}));
  CHECK(model.predict(fresh) == groups_of({20, 20}));
  CHECK(SpectralClustering{}.fit_model(cosine(known), 2).predict(sparse_of(fresh)) ==
        groups_of({20, 20}));

  // An empty row, one of a term that the model never saw, and a known one.
  Matrix odd = Matrix::Zero(3, known.cols());
  Index unseen = 0;
  REQUIRE(known.colwise().sum().minCoeff(&unseen) == 0);
  odd(1, unseen) = 1;
  odd.row(2) = known.row(70);
  const Prediction prediction = model.assess(sparse_of(odd));
  CHECK(prediction.distant == std::vector{true, true, false});
  CHECK(prediction.confidence[0] + prediction.confidence[1] == 0);
  CHECK_REJECTS("have 5 columns", model.predict(Eigen::SparseMatrix<double>(2, 5)));
}

TEST_CASE("Sums by label and products agree with dense algebra") {
  const Matrix points = mostly_zero(9000, 11, 0.3);
  const Data<double> data = GENERATE_COPY(euclidean(Matrix(points)), euclidean(sparse_of(points)));
  const Options options;
  Run run(options);
  const detail::Source source = data.open(false, run);
  const detail::MappedSpace space(source.space, detail::sequence(9000), source.point_of_row, 1);
  std::vector<int> labels;
  std::vector<double> weights;
  Matrix expected = Matrix::Zero(3, 11);
  for (int i = 0; i < 9000; ++i) {
    labels.push_back(i % 4 - 1);
    weights.push_back(1 + i % 3);
    if (labels[i] >= 0) expected.row(labels[i]) += weights[i] * points.row(i);
  }
  const auto sums = detail::sums_by_label(space, labels, weights, 3, run);
  CHECK(difference(sums, expected, {1e-10, 1e-10}) == none);

  const std::vector<int> chosen{8999, 0, 17};
  Matrix products(3, 3);
  detail::for_each_product(space, chosen, sums, [&](Index q, Span<const double> values) {
    for (int c = 0; c < 3; ++c) products(q, c) = values[c];
  }, run);
  CHECK(difference(products, select_rows(points, chosen) * expected.transpose(), {1e-9, 1e-9}) ==
        none);
  CHECK(space.squared_length(17) == Approx(points.row(17).squaredNorm()));
}

}  // namespace spectral::test
