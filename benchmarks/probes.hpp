#pragma once

// What the driver puts into a call's options to watch it.

#include <algorithm>
#include <ctime>
#include <functional>
#include <spectral/spectral.hpp>

#include "meter.hpp"

namespace benchmark {

/// A progress callback that cancels so many seconds after it was made.
struct Canceller {
  double after = 0;
  double start = now();
  double last_call = start;
  double longest_gap = 0;

  /// The longest that a wish to cancel could have waited so far.
  [[nodiscard]] double longest_silence() const { return std::max(longest_gap, now() - last_call); }

  bool operator()(spectral::Progress /*progress*/) {
    longest_gap = longest_silence();
    last_call = now();
    return last_call - start < after;
  }
};

/// A thread pool that runs each shared loop at once on the calling thread, and counts its cost.
struct LoopCounter {
  std::clock_t start = std::clock();
  std::clock_t in_loops = 0;
  int loops = 0;

  /// The share of the processor time so far that other threads could not have taken over.
  [[nodiscard]] double serial_share() const {
    return 1 - (static_cast<double>(in_loops) / static_cast<double>(std::clock() - start));
  }

  void operator()(const std::function<void()>& job) {
    const std::clock_t before = std::clock();
    job();
    in_loops += std::clock() - before;
    ++loops;
  }
};

}  // namespace benchmark
