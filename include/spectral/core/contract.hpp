#pragma once

#include "spectral/core/graph.hpp"

namespace spectral::detail {

/// The graph whose vertices are the groups, with the summed weights between them.
inline Graph contract(const Graph& graph, Span<const int> group_of, const Groups& groups,
                      Run& run) {
  struct Part {
    Array<int> neighbors;
    Array<double> weights;
  };
  const Index count = groups.size();
  constexpr Index most_parts = 32;  // each clears a sum for every group
  const Index grain = std::max(divide_up(count, most_parts), graph.grain() * count / graph.size());
  Array<Part> parts(divide_up(count, grain));
  Array<int> sizes(count);
  run.parallel_for(count, grain, [&](Index begin, Index end) {
    Part part;
    Array<double> sums(count, 0.0);
    Array<int> touched(count + 1);
    for (Index group = begin; group < end; ++group) {
      if (group % cancel_stride == 0) run.advance();
      int found = 0;
      sums[group] = 1;  // never seen as new, so the group is not its own neighbour
      for (const int member : groups[group]) {
        graph.for_each_neighbor(member, [&](int j, double weight) {
          double& sum = sums[touched[found] = group_of[j]];
          found += (sum == 0 ? 1 : 0) & (weight > 0 ? 1 : 0);
          sum += weight;
        });
      }
      sums[group] = 0;
      sizes[group] = found;
      for (int t = 0; t < found; ++t) {
        part.neighbors.push_back(touched[t]);
        part.weights.push_back(std::exchange(sums[touched[t]], 0.0));
      }
    }
    parts[begin / grain] = std::move(part);
  });

  Graph coarse(sizes, run);
  run.parallel_for(count, grain, [&](Index begin, Index end) {
    const Part& part = parts[begin / grain];
    for (Index group = begin, at = 0; group < end; at += sizes[group++]) {
      coarse.write_row(group, [&](const Graph::NewRow& edges) {
        std::copy_n(part.neighbors.data() + at, edges.size, edges.neighbors);
        std::copy_n(part.weights.data() + at, edges.size, edges.weights);
      });
    }
  });
  return coarse;
}

}  // namespace spectral::detail
