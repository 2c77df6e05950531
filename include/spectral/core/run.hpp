#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>

#include "spectral/core/errors.hpp"
#include "spectral/core/finite.hpp"
#include "spectral/core/options.hpp"
#include "spectral/core/report.hpp"
#include "spectral/core/threads.hpp"

namespace spectral {

/// The fraction of its stage that is done when a loop ends.
struct Until {
  double fraction;
};

/// One call of the library: its options, its threads, its clock, its memory and the report that it
/// fills. It must be a local variable: while it lives, its thread's arrays count against its limit.
class Run {
 public:
  explicit Run(const Options& options, Report report = {})
      : options_(options),
        report_(std::move(report)),
        ledger_(std::make_shared<detail::Ledger>(options.memory_limit)),
        counting_(ledger_.get()),
        team_(options) {
    if (options.threads < 0) {
      detail::fail("Options::threads is ", options.threads, "; it must be 0 (all) or more");
    }
    if (!detail::is_within(options.tolerance, 1e-10, 0.1)) {
      detail::fail("Options::tolerance is ", options.tolerance, "; it must be from 1e-10 to 0.1");
    }
  }
  explicit Run(Options&&, Report = {}) = delete;

  [[nodiscard]] const Options& options() const { return options_; }
  Report& report() { return report_; }
  /// The most threads that a loop runs on. No result may depend on it.
  [[nodiscard]] int threads() const { return team_.size(); }

  /// Calls `work(begin, end)` on ranges of `grain` items, which the thread count does not change.
  void parallel_for(Index count, Index grain, detail::Callback<void(Index, Index)> work) {
    parallel_for(count, grain, Until{0}, work);
  }

  /// The same for a loop that moves the stage's progress on.
  void parallel_for(Index count, Index grain, Until end,
                    detail::Callback<void(Index, Index)> work) {
    const double until = end.fraction;
    const Index tasks = detail::divide_up(count, grain);
    const double from = until > 0 ? progress_.fraction : 0;
    team_.run(tasks, [&](Index task) { work(task * grain, std::min(count, (task + 1) * grain)); },
              [&](Index task) {
      advance(from + (until - from) * static_cast<double>(task) / static_cast<double>(tasks));
    });
  }

  /// Adds up `work(begin, end, sum)` over ranges, in an order the thread count does not change.
  template <class Sum, class Work>
  Sum parallel_sum(Index count, Index grain, const Sum& zero, const Work& work) {
    Index most_parts = parts_of_sum;
    if constexpr (requires { zero.size(); }) {
      if (zero.size() > large_sum) most_parts = parts_of_large_sum;
    }
    const Index part = detail::round_up(detail::divide_up(count + 1, most_parts), grain);
    const Index parts = detail::divide_up(count, part);
    if (parts == 0) return zero;
    detail::Reservation held;
    if constexpr (requires { typename Sum::Scalar; }) {
      const Index copies = parts + 1;
      held = detail::Reservation(static_cast<double>(copies * zero.size()) * sizeof(*zero.data()));
    }
    detail::Array<Sum> sums(parts);
    parallel_for(count, part, [&](Index begin, Index end) {
      Sum sum = zero;
      work(begin, end, sum);
      sums[begin / part] = std::move(sum);
    });
    for (Index i = 1; i < sums.size(); ++i) sums[0] += sums[i];
    return std::move(sums[0]);
  }

  /// Moves the clock and the progress on to `stage`.
  void enter(Stage stage) {
    if (started_ && stage == progress_.stage) return;
    finish();
    started_ = true;
    progress_ = {stage, 0};
    notify();
  }

  /// Ends the current stage.
  void finish() {
    if (!started_) return;
    const Clock::time_point now = Clock::now();
    constexpr std::array times{&StageTimes::search, &StageTimes::graph, &StageTimes::solve,
                               &StageTimes::label};
    report_.seconds.*times[static_cast<std::size_t>(progress_.stage)] +=
        std::chrono::duration<double>(now - entered_).count();
    entered_ = now;
    started_ = false;
    progress_.fraction = 1;
    notify();
  }

  /// Gives the caller a chance to cancel, and notes that `fraction` of the stage is done.
  void advance(double fraction = 0) {
    if (team_.failed()) throw Cancelled();  // ends this task; the caller gets the first exception
    if (!options_.progress || !team_.on_calling_thread()) return;
    progress_.fraction = std::max(progress_.fraction, std::min(fraction, 1.0));
    if (Clock::now() - notified_ >= progress_interval) notify();
  }

  /// Throws `MemoryLimitError` unless there is room for `bytes` beside what the call holds.
  void require_memory(double bytes, std::string_view what, std::string_view advice) const {
    ledger_->require(bytes, what, advice);
  }

  /// The bytes that the call may still allocate.
  [[nodiscard]] double memory_left() const { return ledger_->room(); }

  /// Counts `bytes` that are not in an `Array` or a `Block`, such as a result, until the call ends.
  void hold_memory(double bytes) { held_.emplace_back(bytes); }

  template <class... Parts>
  void note(const Parts&... parts) {
    report_.notes.push_back(detail::text(parts...));
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Often enough to look smooth, and seldom enough to cost nothing.
  static constexpr std::chrono::milliseconds progress_interval{20};
  // Enough parts to share among many threads; but each holds a sum, so large sums take fewer.
  static constexpr Index parts_of_sum = 64;
  static constexpr Index parts_of_large_sum = 8;
  static constexpr Index large_sum = 65536;

  void notify() {
    if (!options_.progress) return;
    if (!options_.progress(progress_)) throw Cancelled();
    notified_ = Clock::now();
  }

  const Options& options_;
  Report report_;
  std::shared_ptr<detail::Ledger> ledger_;
  detail::Ledger::Use counting_;
  detail::Array<detail::Reservation> held_;
  detail::Team team_;
  Progress progress_;
  bool started_ = false;
  Clock::time_point entered_ = Clock::now();
  Clock::time_point notified_ = entered_;
};

namespace detail {

/// The operations in a task: about ten microseconds, which hides the cost of handing it over.
inline constexpr Index task_work = 16384;

/// Items between two chances to cancel, in a loop whose items take well under a millisecond.
inline constexpr Index cancel_stride = 1024;

/// Items per task when one item costs about `work` operations.
constexpr Index grain_for(Index work) {
  return std::max<Index>(1, task_work / std::max<Index>(1, work));
}

/// Vertices per task for a pass that leaves edges between tasks to one thread. Few large ranges
/// keep those edges rare, if near vertices have near numbers.
constexpr Index range_for(Index vertices) {
  constexpr Index least = 4096;
  constexpr Index ranges = 64;
  return std::max(least, divide_up(vertices, ranges));
}

/// The numbers below `count` for which `wanted` holds, ascending. It should be cheap.
template <class Wanted>
Array<int> indices_where(Index count, const Wanted& wanted, Run& run) {
  const Index grain = range_for(count);
  Array<Array<int>> parts(divide_up(count, grain));
  run.parallel_for(count, grain, [&](Index begin, Index end) {
    Array<int> part;
    for (auto i = static_cast<int>(begin); i < end; ++i) {
      if (wanted(i)) part.push_back(i);
    }
    parts[begin / grain] = std::move(part);
  });
  Array<int> all;
  for (const Array<int>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace detail
}  // namespace spectral
