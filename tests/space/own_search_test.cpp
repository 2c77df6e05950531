#include <atomic>

#include "brute_force.hpp"
#include "checks.hpp"
#include "points.hpp"
#include "recorded_neighbors.hpp"

namespace spectral::test {

namespace {

/// An index that compares with every `stride`th point, and counts its calls.
IndexBuilder<double> scanning_index(int stride, std::atomic<int>& calls) {
  return [stride, &calls](const Eigen::Map<const RowMatrix<double>>& points) {
    return [stride, &calls, points](const double* query, int count) {
      ++calls;
      std::vector<std::pair<double, int>> all;
      for (int i = 0; i < points.rows(); i += stride) {
        double squares = 0;
        for (Index j = 0; j < points.cols(); ++j) squares += std::pow(points(i, j) - query[j], 2);
        all.emplace_back(squares, i);
      }
      std::sort(all.begin(), all.end());
      std::vector<int> found(count, -1);
      for (int t = 0; t < count && t < std::ssize(all); ++t) found[count - 1 - t] = all[t].second;
      return found;
    };
  };
}

}  // namespace

TEST_CASE("The caller's index finds the neighbours, for the fit and for new points") {
  const Matrix points = blobs({40, 40}, {.dimensions = 6});
  const Matrix twice = repeated(points, 2);
  std::atomic<int> calls = 0;
  for (const Data<double>& data : {euclidean(twice), cosine(points), standardized(points)}) {
    const RecordedNeighbors found = record_neighbors(with_index(data, scanning_index(1, calls)), 7);
    const RecordedNeighbors expected = record_neighbors(data, 7);
    CHECK(difference(found.indices, expected.indices) == none);
    CHECK(difference(found.lengths, expected.lengths) == none);
    CHECK(found.report.recall == 1);
  }

  const auto index = scanning_index(1, calls);
  const auto model = SpectralClustering{}.fit_model(with_index(euclidean(twice), index), 2);
  calls = 0;
  CHECK(model.predict(points) == groups_of({40, 40}));
  CHECK(calls == 80);

  std::stringstream file;
  model.save(file);
  CHECK_REJECTS("{.index = yours}", Model<double>::load(file));
  file.seekg(0);
  CHECK(Model<double>::load(file, {.index = index}).predict(points) == groups_of({40, 40}));
  CHECK(calls == 160);
}

TEST_CASE("What the caller's index gives is checked") {
  const Matrix points = blobs({60, 60});
  const auto data = euclidean(points);
  std::atomic<int> calls = 0;
  const Report half = record_neighbors(with_index(data, scanning_index(2, calls)), 8).report;
  CHECK(half.search == Search::approximate);
  CHECK(half.recall == Approx(0.5).margin(0.1));
  CHECK_THAT(notes_of(half), ContainsSubstring("The index found only"));

  // Lists that are too short are made by brute force.
  CHECK(difference(record_neighbors(with_index(data, scanning_index(50, calls)), 8).indices,
                   record_neighbors(data, 8).indices) == none);

  const auto beyond = [](const auto&) { return [](const double*, int) { return Labels{120}; }; };
  CHECK_REJECTS("gave neighbour 120", SpectralClustering{}.fit(with_index(data, beyond), 2));
  CHECK_REJECTS("needs dense points", with_index(distances(points), beyond));
}

TEST_CASE("Neighbour lists whose two directions disagree give a symmetric graph") {
  const RecordedNeighbors exact = record_neighbors(euclidean(blobs({40, 40})), 10);
  Rng rng(1);
  const Matrix noisy =
      tabulate(80, 10, [&](int i, int t) { return exact.lengths(i, t) * (1 + rng.uniform()); });
  const auto lists = neighbor_lists(exact.indices.cast<int>(), noisy);
  for (const Matrix& weights :
       {Matrix(SpectralClustering{}.affinity(lists)),
        Matrix(SpectralClustering{KnnGraph{5}, Gaussian{1.0}}.affinity(lists))}) {
    CHECK(difference(weights, weights.transpose(), {1e-14, 0}) == none);
  }
  CHECK(SpectralClustering{}.fit(lists, 2).labels == groups_of({40, 40}));
}

TEST_CASE("The caller's metric may handle missing values") {
  const auto present_only = [](const auto& a, const auto& b) {
    double sum = 0;
    for (Index j = 0; j < a.size(); ++j) {
      if (!std::isnan(a[j] - b[j])) sum += std::abs(a[j] - b[j]);
    }
    return sum;
  };
  Matrix points = blobs({50, 50}, {.dimensions = 4, .apart = 30});
  for (int i = 0; i < 100; i += 2) points(i, 1 + i % 3) = not_a_number;
  const Matrix twice = stacked(points, points);
  const auto model = SpectralClustering{}.fit_model(with_metric(twice, present_only), 2);
  CHECK(model.result().report.duplicates == 100);
  CHECK(model.predict(points) == groups_of({50, 50}));

  const auto careless = [](const auto& a, const auto& b) { return std::abs(a[1] - b[1]); };
  CHECK_REJECTS("the metric gave nan for rows",
                SpectralClustering{}.fit(with_metric(points, careless), 2));
}

}  // namespace spectral::test
