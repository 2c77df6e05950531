#pragma once

// What each proposed merge would cost a summary, in density and in coverage.

#include <limits>

#include "spectral/summary/ward.hpp"

namespace spectral::detail {

/// The merge in which a point's group would join a heavier one.
struct Fate {
  int into = 0;  ///< The head of that one.
  /// The rise in the sum of squares, times the cube of about the smaller weight, and at least the
  /// price of the merges within. The cube evens out the weights, so that the spacing of the points
  /// shows density as a sample's does; a neighbour graph relies on that.
  double price = std::numeric_limits<double>::max();
  /// The squared length, times about the smaller weight up to a few rows: a group is less likely
  /// chance than one row. A group that lies apart passes its distance on to the merges within it,
  /// so that it keeps enough points to form a neighbourhood.
  double loss = 0;
};

/// Sets the fates of a patch's `members`. A single row weighs `row_weight` in the `merges`.
inline void judge(Span<const Merge> merges, Span<const int> members, double row_weight,
                  Array<Fate>& fates) {
  constexpr double few_rows = 4;
  Array<double> carried(members.size(), 0.0);  // for each head: upwards a price, then down a loss
  for (const Merge& merge : merges) {
    const double lighter =
        merge.kept_weight * merge.gone_weight / (merge.kept_weight + merge.gone_weight);
    const double price = merge.square * (lighter * lighter) * (lighter * lighter);
    carried[merge.kept] = std::max({price, carried[merge.kept], carried[merge.gone]});
    fates[members[merge.gone]] = {members[merge.kept], carried[merge.kept],
                                  merge.square * std::min(lighter / row_weight, few_rows)};
  }
  std::fill(carried.begin(), carried.end(), 0.0);
  for (Index at = merges.size() - 1; at >= 0; --at) {
    const Merge& merge = merges[at];
    const double passed = carried[merge.kept];
    double& loss = fates[members[merge.gone]].loss;
    loss = std::max(loss, passed);
    // A side lies apart by as much as the other outweighs it: one stray row isolates nothing.
    const double per_weight = merge.square / (merge.kept_weight + merge.gone_weight);
    carried[merge.kept] = std::max(passed, per_weight * merge.gone_weight);
    carried[merge.gone] = std::max(passed, per_weight * merge.kept_weight);
  }
}

}  // namespace spectral::detail
