// Running a fit on a thread pool that the program already has.
//
// Any pool will do that takes a job and runs it some time: `asio::post(pool, job)`,
// `arena.enqueue(job)` of oneTBB, `QThreadPool::start(job)`, or the small one here.

#include <condition_variable>
#include <iostream>
#include <queue>
#include <spectral/spectral.hpp>

#include "support/check.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"

using namespace examples;

class Pool {
 public:
  explicit Pool(int size) {
    for (int i = 0; i < size; ++i) threads_.emplace_back([this] { serve(); });
  }
  ~Pool() {
    post(nullptr);
    for (std::thread& thread : threads_) thread.join();
  }

  void post(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    jobs_.push(std::move(job));
    posted_.notify_all();
  }

 private:
  void serve() {
    while (true) {
      std::unique_lock lock(mutex_);
      posted_.wait(lock, [this] { return !jobs_.empty(); });
      if (!jobs_.front()) return;  // the empty job stays in the queue, and so stops every thread
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop();
      lock.unlock();
      job();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::queue<std::function<void()>> jobs_;
  std::vector<std::thread> threads_;
};

int main() try {
  const auto sample = moons_and_cloud(20'000);
  const spectral::SpectralClustering pipeline{};
  Pool pool(3);

  // The calling thread works too, so it may itself be one of the pool's.
  int jobs = 0;
  const spectral::Options options{.threads = 4, .executor = [&](std::function<void()> job) {
    ++jobs;
    pool.post(std::move(job));
  }};
  const auto result = pipeline.fit(view(sample.data), 3, options);

  std::cout << "the pool was given " << jobs << " jobs\n";
  expect(jobs > 0, "the pool is used");
  expect(result.labels == pipeline.fit(view(sample.data), 3).labels, "the labels are the same");
} catch (const std::exception& error) {
  return failure(error);
}
