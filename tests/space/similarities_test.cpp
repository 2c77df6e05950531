#include "brute_force.hpp"
#include "checks.hpp"
#include "points.hpp"
#include "recorded_neighbors.hpp"

namespace spectral::test {

namespace {

Matrix dots_of(const Matrix& points) {
  return tabulate(points.rows(), points.rows(),
                  [&](int i, int j) { return points.row(i).dot(points.row(j)); });
}

Matrix with_diagonal(Matrix scores, const std::function<double(int)>& self) {
  for (int i = 0; i < scores.rows(); ++i) scores(i, i) = self(i);
  return scores;
}

}  // namespace

TEST_CASE("Cosines as similarities give the neighbours of the vectors") {
  const Matrix points = voices({20, 20, 10});
  const RecordedNeighbors expected = record_neighbors(cosine(points), 12);
  const RecordedNeighbors found = record_neighbors(similarities(dots_of(points)), 12);
  CHECK(difference(found.indices, expected.indices) == none);
  CHECK(difference(found.lengths, expected.lengths) == none);
}

TEST_CASE("Similarities need no shift, no scale and no diagonal") {
  const Labels truth = groups_of({60, 30, 20});
  const Matrix cosines = dots_of(voices({60, 30, 20}));
  const Matrix scores = GENERATE_COPY(values<Matrix>({cosines, 80 * cosines.array() - 60}));
  const Matrix off_diagonal = with_diagonal(scores, [](int) { return -infinity; });
  const std::vector<std::function<double(int)>> diagonals{[&](int i) {
    return scores(i, i);
  }, [&](int i) { return off_diagonal.row(i).maxCoeff(); }, [](int) { return 0; }, [](int) {
    return not_a_number;
  }, [](int) { return -infinity; }, [](int) { return 1e30; }};
  for (const auto& self : diagonals) {
    CAPTURE(self(0));
    const auto data = similarities(with_diagonal(scores, self));
    CHECK(SpectralClustering{}.fit(data, 3).labels == truth);
    const auto counted = SpectralClustering{}.fit(data, AutoK{1, 10});
    CHECK(counted.labels == truth);
    CHECK(counted.report.duplicates == 0);
  }
}

TEST_CASE("A missing diagonal of cosines is found again") {
  Matrix points = normal_points(150, 20);
  points.rowwise().normalize();
  const Matrix hollow = with_diagonal(dots_of(points), [](int) { return 0; });
  CHECK(difference(record_neighbors(similarities(hollow), 5).lengths,
                   record_neighbors(cosine(points), 5).lengths, {0.01, 0}) == none);
}

TEST_CASE("The points behind similarities have their distances") {
  const Matrix points = repeated(normal_points(60, GENERATE(3, 50, 100)).array() + 5, 2);
  const Options options;
  Run run(options);
  const auto space = similarities(dots_of(points)).open(false, run).space;
  REQUIRE(space->size() == 60);
  REQUIRE(space->columns() <= points.cols() + 1);
  RowMatrix<double> found(60, space->columns());
  for (int i = 0; i < 60; ++i) space->read(i, &found(i, 0));
  CHECK(difference(euclidean_distances(repeated(found, 2)), euclidean_distances(points),
                   {1e-7, 0}) == none);
}

TEST_CASE("Bad similarities are named, and few are enough") {
  const SpectralClustering pipeline;
  const auto fit_with_entry = [&](int i, int j, double value) {
    Matrix scores = dots_of(lattice(4, 2));
    scores(i, j) = value;
    return pipeline.fit(similarities(scores), 2);
  };
  CHECK_REJECTS("similarity (1, 3) is nan", fit_with_entry(1, 3, not_a_number));
  CHECK_REJECTS("similarity (3, 1) is 1 but (1, 3) is -7", fit_with_entry(1, 3, -7));
  CHECK_REJECTS("is 3 x 4; it must be square", pipeline.fit(similarities(normal_points(3, 4)), 2));
  CHECK_REJECTS("needs coordinates", pipeline.fit_model(similarities(Matrix{{1}}), 1));
  CHECK(pipeline.fit(similarities(Matrix{{1}}), 1).labels == Labels{0});
  CHECK(pipeline.fit(similarities(Matrix{{1, -1}, {-1, 1}}), 2).labels == Labels{0, 1});
}

}  // namespace spectral::test
