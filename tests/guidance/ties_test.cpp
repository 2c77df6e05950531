#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {
namespace {

// Names a tie that the result does not meet, or a cluster that is empty or miscounted.
std::string broken_tie(const Result<double>& result, const Options& options) {
  const Labels& labels = result.labels;
  for (const auto& [a, b] : options.must_link) {
    if (labels[a] != labels[b]) return concat("must_link ", a, ", ", b);
  }
  for (const auto& [a, b] : options.cannot_link) {
    if (labels[a] == labels[b]) return concat("cannot_link ", a, ", ", b);
  }
  for (int row = 0; row < std::ssize(options.known_labels); ++row) {
    const int known = options.known_labels[row];
    if (known >= 0 && labels[row] != known) return concat("the known label of ", row);
  }
  std::vector<int> sizes(result.clusters);
  for (const int label : labels) ++sizes.at(label);
  if (std::count(sizes.begin(), sizes.end(), 0) > 0) return "an empty cluster";
  return sizes == result.report.sizes ? none : "the report's sizes";
}

// Ties that `hidden` meets.
Options ties_from(const Labels& hidden, int pairs, double known_share, Rng& rng) {
  Options options;
  const int last = static_cast<int>(hidden.size()) - 1;
  for (int t = 0; t < pairs; ++t) {
    const Edge pair{rng.between(0, last), rng.between(0, last)};
    (hidden[pair.from] == hidden[pair.to] ? options.must_link : options.cannot_link)
        .push_back(pair);
  }
  if (known_share == 0) return options;
  for (const int label : hidden)
    options.known_labels.push_back(rng.chance(known_share) ? label : -1);
  return options;
}

Labels known_rows(int rows, const std::map<int, int>& labels) {
  Labels known(rows, -1);
  for (const auto& [row, label] : labels) known[row] = label;
  return known;
}

// Group c is at corner (c % 2, c / 2).
Matrix corner_blobs(int each, double apart) {
  Rng rng(1);
  return tabulate(4 * each, 2, [&](int i, int j) {
    return rng.normal() + apart * (j == 0 ? i / each % 2 : i / each / 2);
  });
}

}  // namespace

TEST_CASE("Ties that have nothing to do with the data are met, by any policies") {
  for (int trial = 0; trial < 120; ++trial) {
    Rng rng(trial);
    const int k = rng.between(1, 5);
    const int n = rng.between(2 * k, 40);
    Labels hidden = rng.permutation(n);
    for (int& label : hidden) label %= k;
    const Options options =
        ties_from(hidden, rng.pick<int>({0, 1, 5, 2 * n}), rng.pick<double>({0, 0, 0.1, 1}), rng);
    const ClusterCount count = rng.chance(0.5) ? ClusterCount(k) : ClusterCount(AutoK{1, k + 2});
    const auto pipeline = pipeline_of(
        {.graph = rng.pick(point_graphs()),
         .laplacian = rng.pick<AnyLaplacian>({AutoLaplacian{}, UnnormalizedLaplacian{}}),
         .clusterer = rng.pick(all_clusterers())});
    CAPTURE(trial, k, n);
    const Matrix points = trial % 2 == 0 ? normal_points(n, 2, rng) : integer_points(n, 2, 4, rng);
    const Matrix graph = disjoint({planted({n - 2}, 0.15, 0, rng), isolated(2)});
    for (const auto& result :
         {pipeline.fit(points, count, options), pipeline.fit_affinity(graph, count, options)}) {
      CHECK(broken_tie(result, options) == none);
      if (!count.is_rule() && trial % 2 == 0) CHECK(result.clusters == k);
    }
  }
}

TEST_CASE("One pair decides how four groups make two clusters") {
  const SpectralClustering pipeline;
  for (const int each : {40, 400}) {
    for (const double apart : {7.0, 30.0}) {
      CAPTURE(each, apart);
      const Matrix points = corner_blobs(each, apart);
      const Labels by_row = groups_of({2 * each, 2 * each});
      Labels by_column = groups_of({each, each, each, each});
      for (int& label : by_column) label %= 2;
      const auto fit = [&](int with, int against) {
        return pipeline
            .fit(points, 2,
                 {.must_link = {{0, with * each}, {against * each, 3 * each}},
                  .cannot_link = {{1, against * each + 1}}})
            .labels;
      };
      CHECK(adjusted_rand(fit(1, 2), by_row) > 0.97);
      CHECK(adjusted_rand(fit(2, 1), by_column) > 0.97);
    }
  }
}

TEST_CASE("A wrong pair moves one row, and a pair that is met already moves none") {
  const Matrix points = moons(300, 300, 0.05);
  const SpectralClustering pipeline;
  const Labels truth = groups_of({300, 300});

  CHECK(pipeline.fit(points, 2, {.must_link = {{5, 200}}, .cannot_link = {{9, 400}}}).labels ==
        truth);
  CHECK(adjusted_rand(pipeline.fit(points, 2, {.must_link = {{150, 450}}}).labels, truth) > 0.98);
}

TEST_CASE("A label spreads over a small island, and no further") {
  const Matrix graph = disjoint({ring_of_cliques(2, 150), clique(3), clique(3)});
  const Labels known = known_rows(306, {{10, 0}, {160, 1}, {300, 0}, {303, 1}});
  Labels expected = groups_of({150, 150});
  expected.insert(expected.end(), {0, 0, 0, 1, 1, 1});

  CHECK(SpectralClustering{}.fit_affinity(graph, 2, {.known_labels = known}).labels == expected);
}

TEST_CASE("Clusters keep the caller's numbers, and the others take those left") {
  const Matrix points = blobs({30, 40, 50, 60});
  const Options options{.known_labels = known_rows(180, {{35, 3}, {170, 0}})};
  Labels expected = groups_of({30, 40, 50, 60});
  for (int& label : expected) label = std::array{1, 3, 2, 0}[label];
  const SpectralClustering pipeline;

  const Result<double> result = pipeline.fit(points, 4, options);
  CHECK(result.labels == expected);
  CHECK(result.report.sizes == std::vector{60, 30, 50, 40});
  CHECK(pipeline.fit(points, AutoK{}, options).labels == expected);
  CHECK(pipeline.fit_model(points, 4, options).predict(points) == expected);
  CHECK(pipeline.embed(points, 4).label(4, KMeans{}, options).labels == expected);
  CHECK_REJECTS("embed gives none", pipeline.embed(points, 4, options));
  CHECK_REJECTS("embed gives none", pipeline.embed_affinity(barbell(), 2, {.must_link = {{0, 1}}}));
}

TEST_CASE("Known labels part what the graph would join") {
  // The widest gap is in the middle of the second class.
  const Matrix points = stacked(blobs({200, 200}, {.apart = 4.5}),
                                blobs({200}, {.seed = 2}).rowwise() + Eigen::RowVector2d(11, 0));
  const Labels known = known_rows(600, {{0, 0}, {1, 0}, {200, 1}, {201, 1}, {400, 1}});
  const SpectralClustering pipeline;

  CHECK(adjusted_rand(pipeline.fit(points, 2).labels, groups_of({200, 400})) < 0.3);
  CHECK(adjusted_rand(pipeline.fit(points, 2, {.known_labels = known}).labels,
                      groups_of({200, 400})) > 0.85);
}

TEST_CASE("Under a rule, a pair merges two clusters or splits one") {
  const SpectralClustering pipeline;

  CHECK(pipeline.fit(blobs({50, 50, 50}), AutoK{1, 10, 5}, {.must_link = {{0, 100}}}).clusters ==
        2);
  const Matrix points = stacked(blobs({50, 50}, {.apart = 8}), blobs({50}).array() + 100);
  CHECK(pipeline.fit(points, AutoK{1, 10, 20}, {.cannot_link = {{0, 50}}}).labels ==
        groups_of({50, 50, 50}));
}

TEST_CASE("Pairs reach many clusters") {
  constexpr int groups = 120;
  Options options;
  Labels expected = groups_of(std::vector(groups, 6));
  for (int& label : expected) label /= 2;
  for (int group = 0; group < groups; group += 2) {
    options.must_link.push_back({6 * group, 6 * group + 6});
  }
  const Matrix points = blobs(std::vector(groups, 6), {.apart = 30});

  CHECK(SpectralClustering{}.fit(points, AutoK{1, groups, 10}, options).labels == expected);
}

TEST_CASE("Copies share a label unless the caller parts them") {
  const Matrix points = repeated(blobs({20, 20}), 3);
  const Options options{.cannot_link = {{0, 1}}};
  const Result<double> result = SpectralClustering{}.fit(points, 2, options);

  CHECK(broken_tie(result, options) == none);
  CHECK(adjusted_rand(result.labels, groups_of({60, 60})) > 0.9);
}

TEST_CASE("Ties that cannot be met are named") {
  const Matrix points = blobs({5, 5});
  const auto fit = [&](const ClusterCount& k, const Options& options) {
    return SpectralClustering{}.fit(points, k, options);
  };
  const Labels known = known_rows(10, {{1, 0}, {2, 0}, {7, 1}});

  CHECK_REJECTS("must_link[1] is (3, 10)", fit(2, {.must_link = {{0, 1}, {3, 10}}}));
  CHECK_REJECTS("cannot_link[0] is (-1, 2)", fit(2, {.cannot_link = {{-1, 2}}}));
  CHECK_REJECTS("cannot_link (4, 4)", fit(2, {.cannot_link = {{4, 4}}}));
  CHECK_REJECTS("cannot_link (0, 2) contradicts must_link (0, 1), must_link (2, 1)",
                fit(2, {.must_link = {{5, 6}, {0, 1}, {2, 1}}, .cannot_link = {{0, 2}}}));
  CHECK_REJECTS("cannot_link (1, 2) contradicts the known label 0 of rows 1 and 2",
                fit(2, {.cannot_link = {{1, 2}}, .known_labels = known}));
  CHECK_REJECTS("rows 2 and 7 have the known labels 0 and 1, which contradicts must_link (2, 7)",
                fit(2, {.must_link = {{2, 7}}, .known_labels = known}));
  CHECK_REJECTS("known_labels has 2 entries", fit(2, {.known_labels = {0, 1}}));
  CHECK_REJECTS("known_labels[3] is -2", fit(2, {.known_labels = known_rows(10, {{3, -2}})}));
  CHECK_REJECTS("known_labels[3] is 2", fit(2, {.known_labels = known_rows(10, {{3, 2}})}));
  CHECK_REJECTS("cannot_link (0, 9) could not be met with 1 cluster",
                fit(1, {.cannot_link = {{0, 9}}}));
  CHECK_REJECTS("(4, 1)", fit(2, {.cannot_link = {{4, 1}, {4, 7}}, .known_labels = known}));
  CHECK_REJECTS("too few for 10 clusters", fit(10, {.must_link = {{0, 1}}}));

  const Options triangle{.cannot_link = {{0, 1}, {1, 2}, {2, 0}, {2, 8}}};
  const std::string message = message_of<std::invalid_argument>([&] { fit(2, triangle); });
  for (const char* pair : {"(0, 1)", "(1, 2)", "(2, 0)"})
    CHECK_THAT(message, ContainsSubstring(pair));
  CHECK_THAT(message, !ContainsSubstring("(2, 8)"));
  CHECK(fit(AutoK{1, 3}, triangle).clusters == 3);
}

TEST_CASE("A tight web of cannot_link is untangled") {
  Rng rng(3);
  Labels hidden = rng.permutation(300);
  for (int& label : hidden) label %= 3;
  Options options = ties_from(hidden, 1100, 0, rng);
  options.must_link.clear();

  CHECK(broken_tie(SpectralClustering{}.fit(normal_points(300, 2), 3, options), options) == none);
}

}  // namespace spectral::test
