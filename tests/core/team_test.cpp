#include <atomic>
#include <deque>
#include <thread>

#include "checks.hpp"
#include "points.hpp"

namespace spectral::test {

TEST_CASE("Each task of each loop runs once, and has finished when its loop returns") {
  const Options options{.threads = 4};
  Run run(options);
  std::vector<int> visits(40, 0);
  int wrong = 0;
  for (int loop = 0; loop < 5000; ++loop) {
    const int count = loop % 40;
    run.parallel_for(count, 1, [&](Index task, Index) { ++visits[task]; });
    for (int task = 0; task < 40; ++task) {
      wrong += std::exchange(visits[task], 0) != (task < count ? 1 : 0) ? 1 : 0;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("A call never waits for the host's pool, and a job that starts late does nothing") {
  const Matrix points = uniform_points(5000, 2);
  std::vector<std::function<void()>> stalled;
  const auto queue = [&](std::function<void()> job) { stalled.push_back(std::move(job)); };

  CHECK(SpectralClustering{}.fit(points, 4, {.threads = 3, .executor = queue}).labels ==
        SpectralClustering{}.fit(points, 4, {.threads = 1}).labels);
  CHECK(stalled.size() == 2);
  for (const auto& job : stalled) job();
}

TEST_CASE("With a pool of the host's, tasks run on its threads and the caller's alone") {
  std::deque<std::thread> pool;
  const Options options{.threads = 2, .executor = [&](std::function<void()> job) {
    pool.emplace_back(std::move(job));
  }};
  std::vector<std::thread::id> workers(3);
  std::atomic<int> begun = 0;
  Run(options).parallel_for(3, 1, [&](Index task, Index) {
    workers[task] = std::this_thread::get_id();
    for (++begun; begun < 2;) std::this_thread::yield();
  });

  std::ptrdiff_t helped = 0;
  for (std::thread& thread : pool) {
    helped += std::count(workers.begin(), workers.end(), thread.get_id());
    thread.join();
  }
  CHECK(helped > 0);
  CHECK(helped + std::count(workers.begin(), workers.end(), std::this_thread::get_id()) == 3);
}

TEST_CASE("What the host's pool throws reaches the caller") {
  const Options options{.threads = 2, .executor = [](const std::function<void()>&) {
    throw std::range_error("the pool is closed");
  }};

  CHECK_THROWS_AS(SpectralClustering{}.fit(uniform_points(5000, 2), 4, options), std::range_error);
}

TEST_CASE("Cancelling ends a long task on another thread, while the caller has none left") {
  std::atomic<bool> helper_began = false;
  const Options options{.threads = 2, .progress = [&](Progress) { return !helper_began; }};
  const std::thread::id caller = std::this_thread::get_id();
  Run run(options);

  CHECK_THROWS_AS(run.parallel_for(3, 1,
                                   [&](Index, Index) {
    while (std::this_thread::get_id() != caller) {
      helper_began = true;
      run.advance();
    }
    while (!helper_began) std::this_thread::yield();
  }),
                  Cancelled);
}

}  // namespace spectral::test
