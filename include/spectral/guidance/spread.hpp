#pragma once

// What is finer than the pieces: islands around single anchors, and the new borders.

#include <queue>

#include "spectral/clusterer/tally.hpp"
#include "spectral/guidance/tuning.hpp"

namespace spectral::detail {

/// Changes to the labels of vertices, of which the `pinned` ones keep theirs.
class Spreading {
 public:
  Spreading(const Graph& graph, Array<int>& labels, int clusters, const Array<std::uint8_t>& pinned,
            Run& run)
      : graph_(graph),
        labels_(labels),
        pinned_(pinned),
        run_(run),
        sizes_(clusters, 0),
        pull_(graph.size(), 0.0) {
    for (const int label : labels) ++sizes_[label];
  }

  /// Gives `label` to the vertex, and to as much around it as makes the cut far smaller. The region
  /// grows by the vertex most attached to it, up to `budget` vertices and half of their cluster.
  void claim(int start, int label, Index budget) {
    run_.advance();
    const int old = labels_[start];
    std::priority_queue<std::pair<double, int>> border;
    border.emplace(1, start);
    Array<int> region;
    Array<int> met;
    double gain = 0;
    std::pair<double, Index> best{0, 0};
    budget = std::clamp<Index>(sizes_[old] / 2, 1, budget);
    while (!border.empty() && region.size() < budget) {
      const int i = border.top().second;
      border.pop();
      if (labels_[i] != old) continue;
      labels_[i] = label;
      region.push_back(i);
      graph_.for_each_neighbor(i, [&](int j, double weight) {
        gain += labels_[j] == label ? weight : (labels_[j] == old ? -weight : 0);
        if (labels_[j] != old || pinned_[j] != 0 || weight == 0) return;
        met.push_back(j);
        border.emplace((pull_[j] += weight) / graph_.degrees()[j], j);
      });
      if (region.size() == 1) best = {std::max(gain, tuning::island_cut * gain), 1};
      if (gain > best.first) best = {gain, region.size()};
    }
    for (Index t = best.second; t < region.size(); ++t) labels_[region[t]] = old;
    for (const int j : met) pull_[j] = 0;
    sizes_[old] -= best.second;
    sizes_[label] += best.second;
  }

  /// Lets the vertices at and beside those that differ from `before` follow their neighbours.
  void smooth(Array<int> before) {
    Tally towards(sizes_.size());
    for (int sweep = 0; sweep < tuning::smoothing_sweeps; ++sweep) {
      Array<std::uint8_t> due(graph_.size(), 0);
      for (int i = 0; i < graph_.size(); ++i) {
        if (std::exchange(before[i], labels_[i]) == labels_[i]) continue;
        due[i] = 1;
        graph_.for_each_neighbor(i, [&](int j, double) { due[j] = 1; });
      }
      for (int i = 0; i < graph_.size(); ++i) {
        if (i % 1024 == 0) run_.advance();
        if (due[i] == 0 || pinned_[i] != 0) continue;
        towards.count(graph_, i, [&](int j) { return before[j]; });
        for (const int label : towards.groups()) {
          if (towards[label] > towards[labels_[i]]) labels_[i] = label;
        }
      }
    }
  }

 private:
  const Graph& graph_;
  Array<int>& labels_;
  const Array<std::uint8_t>& pinned_;
  Run& run_;
  Array<Index> sizes_;
  Array<double> pull_;  // towards the region that is growing
};

}  // namespace spectral::detail
