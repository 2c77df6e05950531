#pragma once

#include <concepts>
#include <functional>
#include <optional>

#include "spectral/count/counting.hpp"

namespace spectral {

/// Chooses k from `min` to `max`.
template <class P>
concept CountPolicy = requires(const P& rule, const Counting& counting) {
  { rule.min } -> std::convertible_to<int>;
  { rule.max } -> std::convertible_to<int>;
  { rule.choose(counting) } -> std::convertible_to<ChosenCount>;
};

/// How many clusters: a number, a rule that picks one, or nothing for the pipeline's own rule.
class ClusterCount {
 public:
  ClusterCount() = default;

  template <std::integral Integer>
  ClusterCount(Integer k) : min_(static_cast<Index>(k)), max_(min_), named_(true) {}

  template <CountPolicy Rule>
  ClusterCount(const Rule& rule)
      : min_(rule.min),
        max_(rule.max),
        choose_([rule](const Counting& counting) -> ChosenCount { return rule.choose(counting); }),
        named_(true) {}

  /// Any count up to `most`, to be named after the solve.
  static ClusterCount up_to(int most) {
    ClusterCount count(most);
    count.open_ = true;
    return count;
  }

  [[nodiscard]] ClusterCount or_else(const ClusterCount& other) const {
    return named_ ? *this : other;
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

  [[nodiscard]] bool is_rule() const { return choose_ != nullptr; }
  [[nodiscard]] bool is_open() const { return open_; }

  [[nodiscard]] int least(int limit) const {
    return static_cast<int>(std::min<Index>(min_, limit));
  }
  [[nodiscard]] int most(int limit) const { return static_cast<int>(std::min<Index>(max_, limit)); }

  /// The number, or the rule's answer once it is checked.
  [[nodiscard]] ChosenCount choose(const Counting& counting) const {
    if (!is_rule()) return counting.most;
    ChosenCount chosen = choose_(counting);
    if (chosen.clusters < counting.least || chosen.clusters > counting.most) {
      detail::fail("the rule chose ", chosen.clusters, " clusters; it must choose from ",
                   counting.least, " to ", counting.most);
    }
    if (!chosen.proposal.empty()) {
      detail::check_labels(chosen.proposal, counting.solved.graph.size(), chosen.clusters, "rule");
    }
    return chosen;
  }

 private:
  Index min_ = 0;
  Index max_ = 0;
  std::function<ChosenCount(const Counting&)> choose_;
  bool named_ = false;
  bool open_ = false;
};

}  // namespace spectral
