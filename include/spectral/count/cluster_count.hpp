#pragma once

#include <concepts>
#include <vector>

#include "spectral/core/errors.hpp"
#include "spectral/core/report.hpp"
#include "spectral/count/auto_k.hpp"
#include "spectral/count/eigengap.hpp"

namespace spectral {

/// How many clusters: a number, or a rule that picks one from the spectrum.
class ClusterCount {
 public:
  template <std::integral Integer>
  ClusterCount(Integer k) : min_(static_cast<Index>(k)), max_(min_) {}
  ClusterCount(Eigengap rule) : min_(rule.min), max_(rule.max), score_(Eigengap::score) {}
  ClusterCount(AutoK rule) : min_(rule.min), max_(rule.max), score_(AutoK::score) {}

  /// Throws unless the count suits this many points.
  void check(Index points) const {
    if (score_ == nullptr && (min_ < 1 || min_ > points)) detail::fail("k is ", min_, "; it must be from 1 to the number of points, ", points);
    if (min_ < 1 || min_ > max_ || min_ > points) {
      detail::fail("the range of k is {.min = ", min_, ", .max = ", max_, "}; it needs 1 <= min <= max, and min at most the number of points, ", points);
    }
  }

  [[nodiscard]] bool is_rule() const { return score_ != nullptr; }
  [[nodiscard]] int least(int vertices) const { return static_cast<int>(std::min<Index>(min_, vertices)); }
  [[nodiscard]] int most(int vertices) const { return static_cast<int>(std::min<Index>(max_, vertices)); }
  /// The eigenpairs to solve for. A rule must see the eigenvalue after its last candidate.
  [[nodiscard]] int eigenpairs(int vertices) const { return std::min(most(vertices) + (is_rule() ? 1 : 0), vertices); }

  /// The score of each k that the rule allows and these eigenvalues can judge.
  [[nodiscard]] std::vector<Candidate> candidates(const detail::Eigenpairs& pairs, int limit) const {
    std::vector<Candidate> all;
    for (int k = least(limit); is_rule() && k <= most(limit) && k < pairs.values.size(); ++k) all.push_back({k, score_(pairs, k)});
    return all;
  }

  /// The best candidate, the lowest among equals. With more components than the rule allows
  /// clusters, there is no gap to go by, and the answer is the most that it allows.
  [[nodiscard]] int choose(const detail::Eigenpairs& pairs, int limit) const {
    if (pairs.nullity > most(limit)) return most(limit);
    Candidate best{least(limit), -1e300};
    for (const Candidate& candidate : candidates(pairs, limit)) best = candidate.score > best.score ? candidate : best;
    return best.clusters;
  }

 private:
  Index min_;
  Index max_;
  double (*score_)(const detail::Eigenpairs&, int) = nullptr;
};

}  // namespace spectral
