#include <array>
#include <list>

#include "checks.hpp"
#include "points.hpp"
#include "recorded_neighbors.hpp"

namespace spectral::test {

TEST_CASE("Standardised columns have unit spread, whatever their units") {
  const Matrix points = normal_points(80, 20);
  const Matrix expected = tabulate(80, 20, [&](int i, int j) {
    const Eigen::ArrayXd column = points.col(j).array() - points.col(j).mean();
    return column[i] / std::sqrt(column.square().mean());
  });
  // Beside a constant column, one of zeros, and one that differs only by rounding.
  const Matrix table = tabulate(80, 23, [&](int i, int j) {
    if (j >= 20) return j == 20 ? 0.1 : (j == 21 ? 0 : (i % 2 == 0 ? 0.3 : 0.1 + 0.2));
    return std::pow(10.0, 30 * (j - 10)) * (points(i, j) + 100);
  });
  CHECK(difference(record_neighbors(standardized(table), 6).lengths,
                   record_neighbors(euclidean(expected), 6).lengths, {1e-10, 0}) == none);
}

TEST_CASE("A standardised model scales new points as it did its own") {
  const auto in_units = [](const Matrix& points) {
    return tabulate(points.rows(), 3, [&](int i, int j) {
      return j == 2 ? 7 : points(i, j) * (j == 0 ? 1e-3 : 1e3);
    });
  };
  const Matrix table = in_units(blobs({100, 100}, {.apart = 20}));
  const auto model = SpectralClustering{}.fit_model(standardized(table), 2);
  CHECK(model.result().labels == groups_of({100, 100}));
  const Prediction prediction = model.assess(in_units(Matrix{{20, 0}, {20, 1}, {20, 50}}));
  CHECK(prediction.labels == Labels{1, 1, 1});
  CHECK(prediction.distant == std::vector{false, false, true});
  CHECK_REJECTS("another metric", model.predict(cosine(table)));
}

TEST_CASE("Plain containers are points") {
  const SpectralClustering pipeline;
  const std::vector<std::vector<float>> rows{{1, 0}, {2, 0}, {3, 0.1F}, {0, 21}, {0, 22}, {1, 23}};
  const Labels truth = groups_of({3, 3});
  const Result<float> result = pipeline.fit(rows, 2);
  CHECK(result.labels == truth);
  CHECK(pipeline.fit(cosine(rows), 2).labels == truth);
  CHECK(pipeline.fit(manhattan(rows), 2).labels == truth);

  const auto model = pipeline.fit_model(rows, 2);
  CHECK(model.predict(std::list<std::array<int, 2>>{{0, 20}, {2, 1}}) == Labels{1, 0});
  CHECK(model.predict(std::vector<Eigen::Vector2d>{{0, 20}}) == Labels{1});
  CHECK(model.predict(std::vector<std::vector<float>>{}).empty());

  const std::vector<std::vector<float>> ragged{{1, 2}, {3, 4}, {5}};
  CHECK_REJECTS("row 2 has 1 numbers but row 0 has 2", pipeline.fit(ragged, 2));
  CHECK_REJECTS("row 2 has 1 numbers", model.predict(ragged));
  CHECK_REJECTS("0 rows", pipeline.fit(std::vector<std::vector<float>>{}, 1));
}

}  // namespace spectral::test
