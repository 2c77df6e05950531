#include "checks.hpp"
#include "points.hpp"

namespace spectral::test {
namespace {

template <class Points>
Summary<double> summary_of(const Points& points, Index capacity) {
  Summary<double> summary(capacity);
  summary.add(points);
  return summary;
}

/// The rows as they come, which is group by group, or shuffled.
Matrix arriving(const Matrix& points, bool shuffled) {
  return shuffled ? select_rows(points, Rng(7).permutation(rows_in(points))) : points;
}

TEST_CASE("A summary that holds every row fits as the rows do") {
  const Matrix points = moons(150, 150, 0.15);
  const SpectralClustering pipeline;
  CHECK(pipeline.fit_model(summary_of(points, 300), 3).result().labels ==
        pipeline.fit(points, 3).labels);
}

TEST_CASE("Two noisy rings stay apart in a summary") {
  const Matrix points = circles(30'000) + 0.22 * normal_points(60'000, 2);
  const auto summary = summary_of(arriving(points, GENERATE(false, true)), 1500);
  const Labels labels = SpectralClustering{}.fit_model(summary, 2).predict(points);
  CHECK(adjusted_rand(labels, groups_of({30'000, 30'000})) > 0.99);
}

TEST_CASE("A few far rows among many get their cluster from a summary") {
  const Matrix points = blobs({50'000, 50'000, 30}, {.apart = 20});
  const auto summary = summary_of(arriving(points, GENERATE(false, true)), 2000);
  const Labels labels = SpectralClustering{}.fit_model(summary, 3).predict(points);
  CHECK((renumbered(labels) == groups_of({50'000, 50'000, 30})));
}

TEST_CASE("A rule counts the voices of a summary, and only a new voice is distant") {
  const Matrix points = voices({1500, 1000, 500, 50});
  const Matrix heard = points.topRows(3000);
  const auto model =
      SpectralClustering{}.fit_model(summary_of(cosine(heard), 150), AutoK{.min = 1, .max = 10});
  const Prediction found = model.assess(points);
  CHECK((first_labels(found.labels, 3000) == groups_of({1500, 1000, 500})));
  CHECK(std::count(found.distant.begin(), found.distant.begin() + 3000, true) < 30);
  CHECK(std::count(found.distant.begin() + 3000, found.distant.end(), true) == 50);
}

TEST_CASE("Refitting keeps the numbers of clusters that persist") {
  const auto group = [](double place, int size) -> Matrix {
    return normal_points(size, 2, Rng(size)).array() + place;
  };
  const Matrix places{{0, 0}, {20, 20}, {200, 200}, {400, 400}};
  const SpectralClustering pipeline;
  auto summary = summary_of(stacked(group(0, 900), stacked(group(20, 300), group(200, 600))), 400);
  const auto first = pipeline.fit_model(summary, 3).renumbered({7, 2, 4});

  summary.add(group(400, 2000));
  CHECK(pipeline.refit_model(first, summary, 4).predict(places) == Labels{7, 2, 4, 8});
  const auto joined = pipeline.refit_model(first, summary, 3);
  CHECK(joined.predict(places) == Labels{7, 7, 4, 8});
  CHECK(pipeline.refit_model(joined, summary, 4).predict(places) == Labels{7, 9, 4, 8});

  const auto elsewhere = summary_of(stacked(group(400, 500), group(20, 200)), 400);
  CHECK(pipeline.refit_model(first, elsewhere, 2).predict(places) == Labels{2, 2, 2, 8});
}

TEST_CASE("What a summary cannot be fitted with is refused") {
  const SpectralClustering pipeline;
  const Matrix points = blobs({20, 20});
  const auto summary = summary_of(points, 40);
  CHECK_REJECTS("summary is empty", pipeline.fit_model(Summary<double>(9), 2));
  CHECK_REJECTS("its own weights", pipeline.fit_model(summary, 2, {.weights = {1}}));
  CHECK_REJECTS("must_link", pipeline.fit_model(summary, 2, {.must_link = {{0, 1}}}));
  CHECK_REJECTS("another metric",
                pipeline.refit_model(pipeline.fit_model(cosine(points), 2), summary, 2));
}

}  // namespace
}  // namespace spectral::test
