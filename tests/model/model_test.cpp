#include <thread>

#include "brute_force.hpp"
#include "checks.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

TEST_CASE("A model holds the result of the fit, and predicts it for the training points") {
  const Matrix points = moons(200, 200, 0.05);
  const Model<double> model = SpectralClustering{}.fit_model(points, 2);

  CHECK(model.result().labels == SpectralClustering{}.fit(points, 2).labels);
  CHECK(model.predict(points) == model.result().labels);
}

TEST_CASE("New points get the label of their group, and few count as far") {
  for (const int dimensions : {1, 2, 6, 40}) {
    for (const double unit : {1.0, 1e-150, 1e150}) {
      CAPTURE(dimensions, unit);
      // The training points are a temporary, so the model must own its copy.
      const auto model = SpectralClustering{}.fit_model(
          Matrix(unit * blobs({150, 150, 150}, {dimensions, 20, 1})), 3);
      const Prediction prediction =
          model.assess(unit * blobs({100, 100, 100}, {dimensions, 20, 2}));

      CHECK(prediction.labels == groups_of({100, 100, 100}));
      CHECK(std::count(prediction.distant.begin(), prediction.distant.end(), true) <= 15);
      CHECK(*std::max_element(prediction.confidence.begin(), prediction.confidence.end()) <= 1);
      CHECK(std::accumulate(prediction.confidence.begin(), prediction.confidence.end(), 0.0) >
            0.8 * 300);
    }
  }
}

TEST_CASE("A model does not see later changes to the training matrix") {
  RowMatrix<double> points = blobs({50, 50}, {.dimensions = 20, .apart = 20});
  const Matrix original = points;
  const auto model = SpectralClustering{}.fit_model(points, 2);
  points.setZero();

  CHECK(model.predict(original) == groups_of({50, 50}));
}

TEST_CASE("A point far from all training points is flagged, and has no confidence") {
  const auto model = SpectralClustering{}.fit_model(blobs({100, 100}), 2);
  const Prediction prediction = model.assess(Matrix{{0, 0}, {10, 0}, {10, 40}, {-1e6, 0}});

  CHECK(prediction.labels == Labels{0, 1, 1, 0});
  CHECK(prediction.distant == std::vector{false, false, true, true});
  CHECK(prediction.confidence[0] > 0.9);
  CHECK(prediction.confidence[2] == 0);
}

TEST_CASE("Confidence falls towards the border between two clusters") {
  const auto model = SpectralClustering{}.fit_model(lattice(100, 1), 2);
  const Prediction prediction = model.assess(on_a_line({20.5, 49.5}));

  CHECK(prediction.confidence[1] < prediction.confidence[0] / 2);
}

TEST_CASE("A model predicts under the metric that it was fitted with") {
  SECTION("cosine") {
    const Matrix points = voices({40, 40});
    const auto model = SpectralClustering{}.fit_model(cosine(points), 2);
    const Prediction prediction = model.assess(1000 * points);
    CHECK(prediction.labels == groups_of({40, 40}));
    CHECK(prediction.distant == std::vector(80, false));
  }
  SECTION("Manhattan") {
    // The origin is nearer to (30, 30) in a straight line, and to (50, 0) along the axes.
    const Matrix cloud = uniform_points(30, 2);
    const Matrix points = stacked(cloud.rowwise() + Eigen::RowVector2d(30, 30),
                                  cloud.rowwise() + Eigen::RowVector2d(50, 0));
    CHECK(SpectralClustering{}.fit_model(points, 2).predict(Matrix{{0, 0}}) == Labels{0});
    CHECK(SpectralClustering{}.fit_model(manhattan(points), 2).predict(Matrix{{0, 0}}) ==
          Labels{1});
  }
  SECTION("the caller's") {
    const auto first_axis = [](const auto& a, const auto& b) { return std::abs(a[0] - b[0]); };
    const auto model = SpectralClustering{}.fit_model(with_metric(blobs({50, 50}), first_axis), 2);
    const Prediction prediction = model.assess(Matrix{{10, 1e6}, {0, -1e6}});
    CHECK(prediction.labels == Labels{1, 0});
    CHECK(prediction.distant == std::vector{false, false});
  }
}

TEST_CASE("Models can be fitted on copies, on two points and on one") {
  for (const AnyGraph& graph : point_graphs()) {
    CAPTURE(policy_name(graph));
    const auto pipeline = pipeline_of({.graph = graph});
    CHECK(pipeline.fit_model(repeated(on_a_line({0, 10}), 30), 2).predict(on_a_line({9, 1})) ==
          Labels{1, 0});
    CHECK(pipeline.fit_model(on_a_line({0, 10}), 2).predict(on_a_line({9, 1})) == Labels{1, 0});
    CHECK(pipeline.fit_model(on_a_line({5}), 1).predict(on_a_line({9, 5})) == Labels{0, 0});
  }
}

TEST_CASE("Predictions do not depend on chunks, threads or precision") {
  const auto model = SpectralClustering{}.fit_model(uniform_points(1000, 2), 6);
  const Matrix points = rounded_to_float(uniform_points(70'000, 2, Rng(2)));
  const Prediction whole = model.assess(points, {.threads = 1});

  CHECK(model.assess(points, {.threads = 2}).confidence == whole.confidence);
  CHECK(model.predict(points.cast<float>()) == whole.labels);

  std::vector<Labels> chunks(4);
  std::vector<std::thread> threads(4);
  for (int c = 0; c < 4; ++c) {
    threads[c] =
        std::thread([&, c] { chunks[c] = model.predict(points.middleRows(c * 17'500, 17'500)); });
  }
  Labels joined;
  for (int c = 0; c < 4; ++c) {
    threads[c].join();
    joined.insert(joined.end(), chunks[c].begin(), chunks[c].end());
  }
  CHECK(joined == whole.labels);
}

TEST_CASE("An empty chunk has no labels") {
  CHECK(SpectralClustering{}.fit_model(blobs({10, 10}), 2).predict(Matrix(0, 2)).empty());
}

TEST_CASE("A model refuses what it cannot compare") {
  const Matrix points = blobs({10, 10});
  const auto model = SpectralClustering{}.fit_model(points, 2);

  CHECK_REJECTS("have 3 columns; the model was fitted on 2", model.predict(normal_points(4, 3)));
  CHECK_REJECTS("row 1, column 0 is nan", model.predict(Matrix{{0, 0}, {not_a_number, 0}}));
  CHECK_REJECTS("row 1 is too far", model.predict(Matrix{{0, 0}, {1e200, 0}}));
  CHECK_REJECTS("row 0 is zero",
                SpectralClustering{}.fit_model(cosine(points), 2).predict(Matrix{{0, 0}}));
  CHECK_REJECTS("fit_model needs coordinates",
                SpectralClustering{}.fit_model(distances(euclidean_distances(points)), 2));
}

}  // namespace spectral::test
