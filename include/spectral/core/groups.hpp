#pragma once

#include "spectral/core/array.hpp"

namespace spectral::detail {

/// The items 0, 1, ... gathered by their group, in ascending order within each.
class Groups {
 public:
  Groups() = default;
  Groups(Span<const int> group_of, Index count) : starts_(count + 2, 0), items_(group_of.size()) {
    for (const int group : group_of) ++starts_[group + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (int i = 0; i < group_of.size(); ++i) items_[starts_[group_of[i] + 1]++] = i;
    starts_.pop_back();
  }

  [[nodiscard]] int size() const { return static_cast<int>(starts_.size() - 1); }
  Span<const int> operator[](Index group) const {
    return Span<const int>(items_).slice(starts_[group], starts_[group + 1]);
  }

 private:
  Array<int> starts_ = Array<int>(1, 0);
  Array<int> items_;
};

/// For each group below `bound`, its number in order of first appearance; -1 if it never appears.
inline Array<int> renumbering(Span<const int> group_of, Index bound) {
  Array<int> number(bound, -1);
  int count = 0;
  for (Index i = 0; i < group_of.size() && count < bound; ++i) {
    if (number[group_of[i]] < 0) number[group_of[i]] = count++;
  }
  return number;
}

/// Renumbers groups by first appearance, closing any holes, and returns how many there are.
inline int renumber(Span<int> group_of, Index bound) {
  const Array<int> number = renumbering(group_of, bound);
  for (int& group : group_of) group = number[group];
  return 1 + *std::max_element(number.begin(), number.end());
}

}  // namespace spectral::detail
