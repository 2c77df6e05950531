#pragma once

#include "spectral/clusterer/tally.hpp"
#include "spectral/core/groups.hpp"
#include "spectral/core/random.hpp"
#include "spectral/defaults/tuning.hpp"

namespace spectral::detail {

/// The group that a vertex of this volume gains most by joining, and the gain: the weight towards
/// it, less `price` for each unit of the product of the two volumes.
inline std::pair<double, int> best_group(const Tally& towards, Span<const double> volumes,
                                         double volume, double price, int own) {
  std::pair<double, int> best{towards[own] - price * volume * (volumes[own] - volume), own};
  for (const int group : towards.groups()) {
    const double gain = towards[group] - price * volume * volumes[group];
    if (gain > best.first) best = {gain, group};
  }
  return best;
}

/// Small, well-knit groups: from single vertices, each moves to the group that raises the
/// modularity most (the first step of Blondel et al., 2008). A higher `resolution` keeps the groups
/// smaller. They are numbered by first appearance.
inline Array<int> knit_groups(const Graph& graph, double resolution, Run& run) {
  const int n = graph.size();
  Array<int> group_of = sequence(n);
  Array<double> volumes(graph.degrees());
  const double price = resolution / graph.degrees().sum();
  Array<std::uint8_t> due(n, 1);
  // Moves the vertices whose neighbours all lie in the range. Their groups are named from it too.
  const auto knit = [&](Index begin, Index end) {
    Tally towards(end - begin);
    const Span<double> sizes = Span<double>(volumes).slice(begin, end);
    const auto first = static_cast<int>(begin);
    for (int sweep = 0; sweep < tuning::knitting_sweeps; ++sweep) {
      for (int i = first; i < end; ++i) {
        if (i % cancel_stride == 0) run.advance();
        if (due[i] == 0 || !graph.stays_within(i, begin, end)) continue;
        due[i] = 0;
        const double degree = graph.degrees()[i];
        const int own = group_of[i] - first;
        towards.count(graph, i, [&](int j) { return group_of[j] - first; });
        const int best = best_group(towards, sizes, degree, price, own).second;
        if (best == own) continue;
        sizes[own] -= degree;
        sizes[best] += degree;
        const int group = group_of[i] = first + best;
        graph.for_each_neighbor(i,
                                [&](int j, double) { due[j] = group_of[j] != group ? 1 : due[j]; });
      }
    }
  };
  // Each range by itself, and then the seams between them.
  const Index range = std::max(range_for(n), tuning::least_knitted_range);
  if (n > range) run.parallel_for(n, range, knit);
  knit(0, n);
  renumber(group_of, n);
  return group_of;
}

}  // namespace spectral::detail
