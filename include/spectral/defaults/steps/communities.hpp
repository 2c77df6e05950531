#pragma once

#include "spectral/clusterer/tally.hpp"
#include "spectral/core/groups.hpp"
#include "spectral/core/random.hpp"
#include "spectral/defaults/tuning.hpp"

namespace spectral::detail {

/// The group that a vertex of this volume gains most by joining, and the gain: the weight towards
/// it, less `price` for each unit of the product of the two volumes.
inline std::pair<double, int> best_group(const Tally& towards, const Array<double>& volumes,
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
  Tally towards(n);
  Array<std::uint8_t> due(n, 1);
  for (int sweep = 0; sweep < tuning::knitting_sweeps; ++sweep) {
    for (int i = 0; i < n; ++i) {
      if (i % 1024 == 0) run.advance();
      if (std::exchange(due[i], 0) == 0) continue;
      const double degree = graph.degrees()[i];
      towards.count(graph, i, [&](int j) { return group_of[j]; });
      const int best = best_group(towards, volumes, degree, price, group_of[i]).second;
      if (best == group_of[i]) continue;
      volumes[std::exchange(group_of[i], best)] -= degree;
      volumes[best] += degree;
      graph.for_each_neighbor(i, [&](int j, double) { due[j] = group_of[j] != best ? 1 : due[j]; });
    }
  }
  renumber(group_of, n);
  return group_of;
}

}  // namespace spectral::detail
