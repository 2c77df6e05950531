#pragma once

#include <concepts>
#include <optional>
#include <vector>

#include "spectral/count/auto_k.hpp"
#include "spectral/count/eigengap.hpp"

namespace spectral {

/// How many clusters: a number, or a rule that picks one from the spectrum.
class ClusterCount {
 public:
  template <std::integral Integer>
  ClusterCount(Integer k) : min_(static_cast<Index>(k)), max_(min_) {}
  ClusterCount(Eigengap rule) : min_(rule.min), max_(rule.max), score_(Eigengap::score) {}
  ClusterCount(AutoK rule) : min_(rule.min), max_(rule.max), score_(AutoK::score), rough_(true) {}

  /// Any count up to `most`, to be named after the solve.
  static ClusterCount up_to(int most) {
    ClusterCount count(most);
    count.open_ = true;
    return count;
  }

  /// Throws unless the count suits this many points.
  void check(Index points) const {
    if (!is_rule() && (min_ < 1 || min_ > points)) {
      detail::fail("k is ", min_, "; it must be from 1 to the number of points, ", points);
    }
    if (min_ < 1 || min_ > max_ || min_ > points) {
      detail::fail("the range of k is {.min = ", min_, ", .max = ", max_,
                   "}; it needs 1 <= min <= max, and min at most the number of points, ", points);
    }
  }

  [[nodiscard]] bool is_rule() const { return score_ != nullptr; }
  /// The count, if it is known before the solve.
  [[nodiscard]] std::optional<int> fixed() const {
    return is_rule() || open_ ? std::nullopt : std::optional(static_cast<int>(max_));
  }
  [[nodiscard]] int least(int limit) const {
    return static_cast<int>(std::min<Index>(min_, limit));
  }
  [[nodiscard]] int most(int limit) const { return static_cast<int>(std::min<Index>(max_, limit)); }
  /// How many of `limit` eigenpairs must meet the tolerance, whichever count is chosen.
  [[nodiscard]] int firm(int limit) const { return rough_ ? std::max(2, least(limit)) : limit; }

  /// The best count up to `limit`, the lowest among equals; the scores go in the report. With more
  /// components than a rule allows clusters there is no gap to go by, and it takes its most.
  int choose(const detail::Solution& solution, int limit, Run& run) const {
    std::vector<Candidate>& candidates = run.report().candidates;
    candidates.clear();
    for (int k = least(limit); is_rule() && k <= most(limit) && k < solution.pairs.values.size();
         ++k) {
      candidates.push_back({k, 0});
    }
    if (candidates.empty()) return most(limit);
    score_(candidates, solution, run);
    const Candidate best =
        *std::max_element(candidates.begin(), candidates.end(),
                          [](const Candidate& a, const Candidate& b) { return a.score < b.score; });
    return best.score > 0 && solution.pairs.nullity <= most(limit) ? best.clusters : most(limit);
  }

 private:
  Index min_;
  Index max_;
  void (*score_)(std::vector<Candidate>&, const detail::Solution&, Run&) = nullptr;
  bool open_ = false;
  bool rough_ = false;  // whether estimates will do for the eigenvalues past the count chosen
};

}  // namespace spectral
