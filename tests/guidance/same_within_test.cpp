#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {
namespace {

// The definition: merge the two groups of least mean distance while that is at most `within`.
Labels average_linkage(const Matrix& points, double within) {
  const int n = rows_in(points);
  const Matrix apart =
      tabulate_pairs(n, [&](int i, int j) { return (points.row(i) - points.row(j)).norm(); });
  Labels labels(n);
  std::iota(labels.begin(), labels.end(), 0);
  while (true) {
    std::map<std::pair<int, int>, std::pair<double, int>> sums;
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        if (labels[i] >= labels[j]) continue;
        auto& [sum, count] = sums[{labels[i], labels[j]}];
        sum += apart(i, j);
        ++count;
      }
    }
    std::pair<double, std::pair<int, int>> best{infinity, {}};
    for (const auto& [groups, sum] : sums) best = std::min(best, {sum.first / sum.second, groups});
    if (best.first > within) return renumbered(labels);
    std::replace(labels.begin(), labels.end(), best.second.second, best.second.first);
  }
}

Labels labels_within(const Matrix& points, double within, int most, int least = 1) {
  return SpectralClustering{}.fit(points, AutoK{least, most, within}).labels;
}

}  // namespace

TEST_CASE("same_within is average linkage, copies counted, in any unit") {
  for (const int n : {1, 2, 3, 30}) {
    const Matrix distinct = normal_points(n, 3, Rng(n));
    const Matrix points = stacked(distinct, repeated(select_rows(distinct, {0}), 5));
    for (const double within : {0.3, 1.5, 2.2, 9.0}) {
      CAPTURE(n, within);
      const Labels expected = average_linkage(points, within);
      CHECK(labels_within(points, within, n + 5) == expected);
      CHECK(labels_within(1e150 * points, 1e150 * within, n + 5) == expected);
    }
  }
}

TEST_CASE("same_within finds a voice of two windows, among few or among thousands") {
  for (const std::vector<int>& sizes : {std::vector{50, 48, 2}, std::vector{1500, 700, 2}}) {
    CHECK(SpectralClustering{}.fit(cosine(voices(sizes)), AutoK{1, 10, 1.2}).labels ==
          groups_of(sizes));
  }
}

TEST_CASE("same_within keeps to min and max, and outliers give way first") {
  const Matrix points = stacked(blobs({50, 50}), 100 * Matrix::Identity(1, 2) / 3);

  CHECK(labels_within(points, 5, 10) == groups_of({50, 50, 1}));
  CHECK(labels_within(points, 5, 2) == groups_of({50, 51}));
  CHECK(labels_within(points, 500, 10) == groups_of({101}));
  CHECK(labels_within(points, 500, 10, 3) == groups_of({50, 50, 1}));
  CHECK(labels_within(blobs({1200, 1200}), 1e-9, 2) == groups_of({1200, 1200}));
}

TEST_CASE("Rounds of merging agree with the threshold where the graph is in pieces") {
  // Each place holds two tight clumps, which no edge joins.
  constexpr int places = 600;
  Rng rng(1);
  const Matrix points = tabulate(places * 8, 2, [&](int i, int j) {
    return 0.01 * rng.normal() + (j == 0 ? 10 * (i / 8) : i / 4 % 2);
  });
  const auto space = euclidean(points);
  const Options options;
  Run run(options);
  SolvedGraph solved{.points = space.open(false, run).space};
  const auto clump_of = [&](int i) { return solved.points->rows()[i] / 4; };
  const detail::Array<int> clumps = [&] {
    detail::Array<int> all = detail::sequence(places * 8);
    for (int& i : all) i = clump_of(i);
    return all;
  }();
  const detail::Groups members(clumps, 2 * places);
  solved.graph = Graph(detail::Array<int>(places * 8, 3), run);
  solved.graph.write_rows(run, [&](int i, Graph::NewRow row) {
    for (const int j : members[clumps[i]]) {
      if (j == i) continue;
      *row.neighbors++ = j;
      *row.weights++ = 1;
    }
  });
  const auto count = [&](double within) {
    return AutoK{.same_within = within}.choose({1, places * 8, solved, [](int, int) {}, run});
  };

  CHECK(count(1e-9).clusters == 8 * places);
  CHECK(count(0.5).clusters == 2 * places);
  CHECK(count(2).clusters == places);
}

TEST_CASE("same_within needs a distance, and distances") {
  const Matrix points = blobs({20, 20});
  const SpectralClustering pipeline;

  for (const double within : {0.0, -1.0, infinity, not_a_number}) {
    CHECK_REJECTS("positive, finite distance", labels_within(points, within, 5));
  }
  CHECK_REJECTS("same_within needs the distance", pipeline.fit_affinity(barbell(), AutoK{1, 5, 1}));
  CHECK(pipeline.embed(points, 5).label(AutoK{1, 5, 5}).labels == groups_of({20, 20}));
}

}  // namespace spectral::test
