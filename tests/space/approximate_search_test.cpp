#include "checks.hpp"
#include "points.hpp"
#include "recorded_neighbors.hpp"

namespace spectral::test {

namespace {

/// On the first `count` rows, or on all.
double true_recall(const RecordedNeighbors& found, const RecordedNeighbors& exact,
                   Index count = 0) {
  count = count > 0 ? count : exact.indices.rows();
  int hits = 0;
  for (Index i = 0; i < count; ++i) {
    for (const double neighbor : exact.indices.row(i))
      hits += (found.indices.row(i).array() == neighbor).any() ? 1 : 0;
  }
  return hits / static_cast<double>(count * exact.indices.cols());
}

}  // namespace

TEST_CASE("Approximate search finds 95 % of the neighbours, and reports how many") {
  for (const Matrix& points : {flat_cloud(8000, 32), normal_points(5000, 12)}) {
    CAPTURE(points.cols());
    const RecordedNeighbors exact =
        record_neighbors(euclidean(points), 10, {.search = Search::exact});
    const RecordedNeighbors found =
        record_neighbors(euclidean(points), 10, {.search = Search::approximate});
    const double recall = true_recall(found, exact);

    CHECK(found.report.search == Search::approximate);
    CHECK(recall >= 0.95);
    CHECK(found.report.recall == Approx(recall).margin(0.02));

    // What it does list is at its true distance, and the exact search agrees with brute force.
    for (int i = 0; i < points.rows(); i += 500) {
      Eigen::VectorXd lengths = (points.rowwise() - points.row(i)).rowwise().norm();
      CHECK(found.lengths(i, 9) == Approx(lengths[static_cast<Index>(found.indices(i, 9))]));
      std::nth_element(lengths.begin(), lengths.begin() + 10, lengths.end());
      CHECK(exact.lengths(i, 9) == Approx(lengths[10]));
    }
  }
}

TEST_CASE("A sifted search keeps its recall, also in rare groups, on any number of threads") {
  constexpr int rare = 120;  // in groups of 12, which lie off the principal axes
  Matrix points = flat_cloud(12000, 128, 28);
  points.topRows(rare) += repeated(6 * normal_points(rare / 12, 128, Rng(5)), 12);
  const auto search = [&](Search kind, int threads) {
    return record_neighbors(euclidean(points), 16, {.threads = threads, .search = kind});
  };
  const RecordedNeighbors exact = search(Search::exact, 0);
  const RecordedNeighbors found = search(Search::approximate, 1);

  CHECK(found.report.search == Search::approximate);
  CHECK(true_recall(found, exact) >= 0.95);
  CHECK(true_recall(found, exact, rare) >= 0.95);
  CHECK(search(Search::approximate, 3).indices == found.indices);
}

TEST_CASE("Search stays exact where approximating would not pay") {
  CHECK(record_neighbors(euclidean(normal_points(1000, 50)), 10).report.search == Search::exact);
  CHECK(record_neighbors(euclidean(normal_points(5000, 3)), 10, {.search = Search::approximate})
            .report.search == Search::exact);
}

TEST_CASE("Approximate search finds the groups, for fitting and for predicting") {
  const std::vector<int> sizes{2000, 2000, 2000};
  const auto model =
      SpectralClustering{}.fit_model(blobs(sizes, {24, 12, 1}), 3, {.search = Search::approximate});

  CHECK(model.result().labels == groups_of(sizes));
  CHECK(model.predict(blobs({50, 50, 50}, {24, 12, 2})) == groups_of({50, 50, 50}));
}

}  // namespace spectral::test
