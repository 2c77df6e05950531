#pragma once

#include <optional>
#include <variant>

#include "spectral/geometry/geometry.hpp"

namespace spectral {

/// This share of the points, rounded up.
struct Fraction {
  double share = 0.1;
};

/// The count p that minimises p / eigengap, found together with k (NME-SC; Park et al., 2019).
/// It takes one search, and one solve for each of up to a dozen counts. By default `max` is a
/// quarter of the points, from 4 to 64.
struct Searched {
  int min = 3;
  std::optional<int> max{};
};

/// A neighbour count: a number, a rule, or nothing for the graph's own rule.
class Neighbors {
 public:
  Neighbors() = default;
  Neighbors(int count) : choice_(count) {}
  Neighbors(Fraction rule) : choice_(rule) {}
  Neighbors(Searched rule) : choice_(rule) {}

  [[nodiscard]] bool named() const { return !std::holds_alternative<std::monostate>(choice_); }

  /// The counts to try, ascending, if this is `Searched`.
  [[nodiscard]] detail::Array<int> trials(int most) const {
    const auto* rule = std::get_if<Searched>(&choice_);
    if (rule == nullptr) return {};
    if (rule->min < 1 || rule->max.value_or(rule->min) < rule->min) {
      detail::fail("Searched is {", rule->min, ", ", rule->max.value_or(0),
                   "}; it needs 1 <= min <= max");
    }
    const int last =
        std::min(most, rule->max.value_or(std::max(rule->min, std::clamp((most + 1) / 4, 4, 64))));
    const int first = std::min(rule->min, last);
    detail::Array<int> counts(1, first);
    for (int step = 1; step <= 11; ++step) {
      const auto count =
          static_cast<int>(std::lround(first * std::pow(1.0 * last / first, step / 11.0)));
      if (count > counts.back()) counts.push_back(count);
    }
    return counts;
  }

  /// The count for these points. `usual` is the graph's own rule; `field` names it in errors.
  int resolve(const Geometry& geometry, int usual, std::string_view field) const {
    const int most = geometry.most_neighbors();
    if (const auto* count = std::get_if<int>(&choice_)) {
      return detail::checked_neighbors(*count, most, field);
    }
    if (const auto* rule = std::get_if<Fraction>(&choice_)) {
      if (!detail::is_within(rule->share, 0, 1) || rule->share == 0) {
        detail::fail(field, " is Fraction{", rule->share, "}; it must be above 0 and at most 1");
      }
      return std::min(most,
                      static_cast<int>(std::ceil(rule->share * geometry.size() * (1 - 1e-12))));
    }
    if (std::holds_alternative<Searched>(choice_)) {
      if (!geometry.trial_neighbors) {
        detail::fail(
            field,
            " is Searched, which needs a cluster count; call fit, and read report.neighbors");
      }
      return *geometry.trial_neighbors;
    }
    return std::min(most, usual);
  }

 private:
  std::variant<std::monostate, int, Fraction, Searched> choice_;
};

}  // namespace spectral
