#pragma once

// The only header that knows about threads: OpenMP when the consumer has it, serial otherwise.

#include <atomic>
#include <chrono>
#include <exception>

#include "spectral/core/array.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace spectral::detail {

/// A borrowed callable. Unlike `std::function` it never allocates and costs little to compile.
template <class Signature>
class Callback;

template <class Result, class... Args>
class Callback<Result(Args...)> {
 public:
  template <class F>
  Callback(const F& f)
      : target_(&f), call_([](const void* target, Args... args) -> Result {
          return (*static_cast<const F*>(target))(args...);
        }) {}

  Result operator()(Args... args) const { return call_(target_, args...); }

 private:
  const void* target_;
  Result (*call_)(const void*, Args...);
};

/// The threads of one call.
class Team {
 public:
  /// While a team lives, Eigen starts no threads of its own from the calling thread.
  explicit Team(int threads) : hired_(threads > 0) {
#ifdef _OPENMP
    offered_ = omp_get_max_threads();
    size_ = threads > 0 ? std::min(threads, 4 * omp_get_num_procs()) : offered_;
    omp_set_num_threads(1);
#endif
  }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
#ifdef _OPENMP
  ~Team() { omp_set_num_threads(offered_); }
#endif

  /// Runs `task(0)` to `task(count - 1)`, and rethrows the first exception. The calling thread
  /// runs `between(task)` after each of its own. A nested call runs on the thread that makes it.
  void run(Index count, Callback<void(Index)> task, Callback<void(Index)> between) {
    for (Index i = 0; i < count; ++i) {
      if (count - i > 1 && size_ > 1 && !busy_ && worth_hiring())
        return share(i, count, task, between);
      task(i);
      if (on_calling_thread()) between(i);
    }
  }

  [[nodiscard]] bool on_calling_thread() const {
#ifdef _OPENMP
    return !busy_ || omp_get_thread_num() == 0;
#else
    return true;
#endif
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Starting threads can take longer than a small fit. Unless their number was named, they are
  // started once the calling thread has worked that long alone, in this call and earlier ones.
  bool worth_hiring() {
    thread_local Clock::duration alone{};
    if (hired_) return true;
    const Clock::time_point now = Clock::now();
    alone += now - std::exchange(checked_, now);
    return hired_ = alone > std::chrono::milliseconds(10);
  }

  void share(Index first, Index count, Callback<void(Index)> task, Callback<void(Index)> between) {
    std::atomic<Index> next = first;
    std::atomic<bool> failed = false;
    std::exception_ptr error;
    busy_ = true;
#ifdef _OPENMP
#pragma omp parallel num_threads(size_)
#endif
    {
      try {
        for (Index i = next++; i < count && !failed; i = next++) {
          task(i);
          if (on_calling_thread()) between(i);
        }
      } catch (...) {
        if (!failed.exchange(true)) error = std::current_exception();
      }
    }
    busy_ = false;
    if (error) std::rethrow_exception(error);
  }

#ifdef _OPENMP
  int offered_ = 1;
#endif
  int size_ = 1;
  bool busy_ = false;
  bool hired_;
  Clock::time_point checked_ = Clock::now();
};

}  // namespace spectral::detail
