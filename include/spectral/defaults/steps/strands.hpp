#pragma once

#include "spectral/core/disjoint_sets.hpp"
#include "spectral/defaults/tuning.hpp"
#include "spectral/geometry/geometry.hpp"

namespace spectral::detail {

/// Whether the points lie along curves that hold together with few neighbours, and that run side by
/// side so closely that the usual lists reach across. Pieces that chance has parted touch only at
/// their ends, where fewer than a list's worth of points see each other.
inline bool has_close_strands(Geometry& geometry) {
  using namespace tuning;
  const int n = geometry.size();
  if (n < least_for_dimension ||
      local_dimension(geometry.nearest(4), geometry.space().unrelated()) > curve_dimension)
    return false;

  const NeighborTable narrow = geometry.nearest(curve_neighbors);
  const DisjointSets sets(n, [&](int i, const auto& add) {
    for (const int j : narrow.neighbors(i)) {
      if (std::ranges::count(narrow.neighbors(j), i) > 0) add(j);
    }
  }, geometry.run());
  const Array<int> strand_of = sets.labels();
  Array<int> sizes(sets.count(), 0);
  for (const int strand : strand_of) ++sizes[strand];
  const auto is_long = [&](int size) { return size > 2 * neighbors; };

  const NeighborTable wide = geometry.nearest(neighbors);
  Index across = 0;
  for (int i = 0; i < n; ++i) {
    if (!is_long(sizes[strand_of[i]])) continue;
    across += std::ranges::any_of(wide.neighbors(i), [&](int j) {
      return strand_of[j] != strand_of[i] && is_long(sizes[strand_of[j]]);
    });
  }
  return across > neighbors * std::ranges::count_if(sizes, is_long);
}

}  // namespace spectral::detail
