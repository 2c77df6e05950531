#include <atomic>
#include <chrono>
#include <thread>

#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

using WatchedCall = std::function<void(const Options&)>;

std::vector<Progress> progress_of(const WatchedCall& call) {
  std::vector<Progress> seen;
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> elsewhere = false;
  call({.threads = 2, .progress = [&](Progress progress) {
    if (std::this_thread::get_id() != caller) elsewhere = true;
    seen.push_back(progress);
    return true;
  }});
  CHECK(!elsewhere);
  return seen;
}

/// The stages in turn, after checking that each climbs from 0 to 1.
std::string stages_of(const WatchedCall& call) {
  const std::vector<Progress> seen = progress_of(call);
  std::string names;
  for (auto first = seen.begin(), last = first; first != seen.end(); first = last) {
    last = std::find_if(first, seen.end(),
                        [&](Progress progress) { return progress.stage != first->stage; });
    CHECK(first->fraction == 0);
    CHECK(std::prev(last)->fraction == 1);
    CHECK(std::is_sorted(first, last,
                         [](Progress a, Progress b) { return a.fraction < b.fraction; }));
    names += concat(names.empty() ? "" : " ", name(first->stage));
  }
  return names;
}

/// Cancels at the first callback, then at the second, and so on until the call gets through.
int cancel_at_each_callback(const WatchedCall& call) {
  for (int allowed = 0;; ++allowed) {
    CAPTURE(allowed);
    int calls = 0;
    try {
      call({.threads = 2, .progress = [&](Progress) { return ++calls <= allowed; }});
      CHECK(calls <= allowed);
      return allowed;
    } catch (const Cancelled&) {
      CHECK(calls == allowed + 1);
    }
  }
}

}  // namespace

TEST_CASE("Progress runs through every stage in order, on the calling thread") {
  const SpectralClustering pipeline;
  const Matrix points = uniform_points(30'000, 2);

  CHECK(stages_of([&](const Options& options) { (void)pipeline.fit(points, 4, options); }) ==
        "search graph solve label");
  CHECK(stages_of([&](const Options& options) { (void)pipeline.embed(points, 4, options); }) ==
        "search graph solve");
  CHECK(stages_of([&](const Options& options) { (void)pipeline.affinity(points, options); }) ==
        "search graph");
  CHECK(stages_of([&](const Options& options) {
    (void)pipeline.fit_affinity(barbell(), 2, options);
  }) == "graph solve label");
}

TEST_CASE("Every call can be cancelled at every callback") {
  const SpectralClustering pipeline;
  const Matrix points = uniform_points(2000, 2);
  const auto model = pipeline.fit_model(points, 4);

  CHECK(cancel_at_each_callback(
            [&](const Options& options) { (void)pipeline.fit(points, 4, options); }) >= 8);
  CHECK(cancel_at_each_callback(
            [&](const Options& options) { (void)pipeline.fit_model(points, 4, options); }) >= 8);
  CHECK(cancel_at_each_callback([&](const Options& options) {
    (void)pipeline.fit_affinity(cycle(200), 4, options);
  }) >= 6);
  CHECK(cancel_at_each_callback(
            [&](const Options& options) { (void)model.predict(points, options); }) >= 2);
}

TEST_CASE("A callback can stop a parallel loop midway, by cancelling or by throwing") {
  const Matrix points = uniform_points(3000, 1);
  std::atomic<int> measured = 0;
  // Callbacks are spaced in time, so the search starts slowly enough for one to fall due.
  const auto metric = [&](const auto& a, const auto& b) {
    if (measured++ < 4) std::this_thread::sleep_for(std::chrono::milliseconds(30));
    return std::abs(a[0] - b[0]);
  };
  const auto fit_until = [&](const std::function<bool()>& stop) {
    return SpectralClustering{}.fit(
        with_metric(points, metric), 2,
        {.threads = 2, .progress = [&](Progress) { return measured == 0 || stop(); }});
  };

  SECTION("cancelling") {
    CHECK_THROWS_AS(fit_until([] { return false; }), Cancelled);
  }
  SECTION("throwing") {
    CHECK_THROWS_AS(fit_until([]() -> bool { throw std::range_error("stop"); }), std::range_error);
  }
  CHECK(measured < 3000 * 2999 / 2);
}

TEST_CASE("Watching a fit does not change it") {
  const Matrix points = uniform_points(3000, 2);

  CHECK(SpectralClustering{}.fit(points, 5, {.progress = [](Progress) { return true; }}).labels ==
        SpectralClustering{}.fit(points, 5).labels);
}

}  // namespace spectral::test
