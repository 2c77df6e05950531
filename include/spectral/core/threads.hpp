#pragma once

// A call starts its own threads and joins them before it returns, or borrows the host's. Nothing
// outlives it, so forking, unloading and exiting need no care.

#include <system_error>

#include "spectral/core/array.hpp"
#include "spectral/core/options.hpp"
#include "spectral/core/shared_loop.hpp"

namespace spectral::detail {

/// The threads of one call.
class Team {
 public:
  explicit Team(const Options& options) : options_(options), size_(size_for(options)) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  [[gnu::noinline]] ~Team() {
    if (loop_) loop_->dismiss();
    for (std::thread& thread : threads_) thread.join();
  }

  /// Runs `task(0)` to `task(count - 1)`, and rethrows the first exception. The calling thread
  /// runs `between(task)` after each of its own. A nested call runs on the thread that makes it.
  [[gnu::noinline]] void run(Index count, Callback<void(Index)> task,
                             Callback<void(Index)> between) {
    if (count > 1 && size_ > 1 && on_calling_thread() && !busy_) return share(count, task, between);
    for (Index i = 0; i < count; ++i) {
      task(i);
      between(i);
    }
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool on_calling_thread() const { return std::this_thread::get_id() == caller_; }
  /// Whether another task of the running loop has thrown.
  [[nodiscard]] bool failed() const { return loop_ && loop_->failed(); }

 private:
  using Clock = SharedLoop::Clock;

  // A call earns a thread for each such span that it has run, which is several times what starting
  // and joining one costs. So a short call starts none.
  static constexpr std::chrono::microseconds hiring_interval{300};
  // More threads than this for each core can only be a mistake.
  static constexpr int most_per_core = 4;

  static int size_for(const Options& options) {
    if (options.executor) return options.threads > 0 ? options.threads : usable_cores();
#ifdef SPECTRAL_NO_THREADS
    return 1;
#else
    if (options.threads == 1 || SharedLoop::in_task()) return 1;
    return options.threads > 0 ? std::min(options.threads, most_per_core * usable_cores())
                               : offered_threads();
#endif
  }

  void share(Index count, Callback<void(Index)> task, Callback<void(Index)> between) {
    if (!loop_) loop_ = std::make_shared<SharedLoop>();
    busy_ = true;
    loop_->open(count, task);
    Index last = 0;
    const auto report = [&] { between(last); };
    while (true) {
      loop_->attempt([&] { recruit(); });
      const Index done = loop_->work();
      if (done < 0) break;
      last = done;
      loop_->attempt(report);
    }
    busy_ = false;
    loop_->close(report);
  }

  void recruit() {
    while (loop_->helpers < std::min<Index>(size_, loop_->unclaimed()) - 1) {
      if (options_.executor) {
        ++loop_->helpers;
        options_.executor([loop = loop_] {
          while (loop->work() >= 0) continue;
          --loop->helpers;
        });
      } else if (!hire()) {
        return;
      }
    }
  }

  bool hire() {
    const int hired = loop_->helpers;
    if (options_.threads == 0 && Clock::now() - born_ < (hired + 1) * hiring_interval) return false;
    try {
      threads_.emplace_back([loop = loop_.get()] { loop->serve(); });
    } catch (const std::system_error&) {
      size_ = hired + 1;  // the system has no more threads to give
      return false;
    }
    ++loop_->helpers;
    return true;
  }

  const Options& options_;
  std::atomic<int> size_;
  bool busy_ = false;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point born_ = Clock::now();
  std::shared_ptr<SharedLoop> loop_;  // shared with the host's helpers, who may come after the call
  std::vector<std::thread> threads_;
};

}  // namespace spectral::detail
