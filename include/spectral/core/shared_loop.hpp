#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "spectral/core/callback.hpp"
#include "spectral/core/ledger.hpp"
#include "spectral/core/types.hpp"

namespace spectral::detail {

/// Hands out the tasks of one loop after another. Its owner works too, and waits only for tasks
/// that a helper has claimed. So a helper that is late, or has lost its core, holds nobody up.
class SharedLoop {
 public:
  using Clock = std::chrono::steady_clock;

  /// The helpers that have been sent for and have not left.
  std::atomic<int> helpers = 0;

  void open(Index count, const Callback<void(Index)>& task) {
    task_ = &task;
    count_ = count;
    ledger_ = Ledger::current();
    unfinished_ = count;
    unclaimed_ = count;
    if (sleepers_ > 0) wake(opened_);
  }

  /// Runs one task and returns its number, or -1 if none is left.
  Index work() noexcept {
    // A claim that succeeds keeps its loop open, so the other members are safe to read after it.
    const Index left = unclaimed_ > 0 ? unclaimed_-- : 0;
    if (left <= 0) return -1;
    const Index task = count_ - left;
    {
      const Ledger::Use ledger(ledger_);
      const bool nested = std::exchange(in_task(), true);
      attempt([&] { (*task_)(task); });
      in_task() = nested;
    }
    if (--unfinished_ == 0 && owner_sleeps_) wake(finished_);
    return task;
  }

  /// Runs `step` unless the loop has failed, and keeps the first exception.
  void attempt(Callback<void()> step) noexcept {
    try {
      if (!failed_) step();
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }

  /// Waits for the claimed tasks, calling `meanwhile` now and then, and rethrows what was thrown.
  void close(Callback<void()> meanwhile) {
    const auto done = [this] { return unfinished_ == 0; };
    // To yield here would give a busy neighbour the core for a whole time slice.
    for (const auto until = Clock::now() + patience; !done() && Clock::now() < until;) continue;
    while (!done()) {
      attempt(meanwhile);
      std::unique_lock lock(mutex_);
      owner_sleeps_ = true;
      finished_.wait_for(lock, std::chrono::milliseconds(10), done);
      owner_sleeps_ = false;
    }
    if (failed_.exchange(false)) std::rethrow_exception(std::exchange(error_, nullptr));
  }

  /// Helps with every loop until `dismiss`.
  void serve() {
    const auto called = [this] { return unclaimed_ > 0 || dismissed_; };
    while (!dismissed_) {
      while (work() >= 0) continue;
      for (const auto until = Clock::now() + patience; !called() && Clock::now() < until;) {
        std::this_thread::yield();
      }
      if (called()) continue;
      std::unique_lock lock(mutex_);
      ++sleepers_;
      opened_.wait(lock, called);
      --sleepers_;
    }
  }

  void dismiss() {
    dismissed_ = true;
    wake(opened_);
  }

  [[nodiscard]] Index unclaimed() const { return unclaimed_; }
  [[nodiscard]] bool failed() const { return failed_; }

  /// Whether this thread is inside a task of any loop.
  static bool& in_task() {
    thread_local bool inside = false;
    return inside;
  }

 private:
  // How long a thread spins before it sleeps: a few times what it costs to be woken.
  static constexpr std::chrono::microseconds patience{200};

  void wake(std::condition_variable& sleeping) {
    const std::lock_guard lock(mutex_);
    sleeping.notify_all();
  }

  const Callback<void(Index)>* task_ = nullptr;
  Index count_ = 0;
  Ledger* ledger_ = nullptr;
  std::exception_ptr error_;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> dismissed_ = false;
  std::atomic<bool> owner_sleeps_ = false;
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable opened_;
  std::condition_variable finished_;
  std::atomic<Index> unclaimed_ = 0;
  std::atomic<Index> unfinished_ = 0;
};

}  // namespace spectral::detail
