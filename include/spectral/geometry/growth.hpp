#pragma once

#include <cmath>

#include "spectral/core/graph.hpp"
#include "spectral/core/random.hpp"

namespace spectral::detail {

/// How fast a ball grows along a graph's strong edges: like a power of its radius in a mesh or a
/// graph on points, and exponentially in a network.
class Growth {
 public:
  explicit Growth(const Graph& graph) {
    double sum = 0;
    double squares = 0;
    Array<double> counts;
    std::pair<double, int> hub{-1, 0};
    const Array<int> sample = Random(0).sample(graph.size(), 512);
    for (const int i : sample) {
      double strong = 0;
      double edges = 0;
      for_each_strong(graph, i, [&](int) { ++strong; });
      graph.for_each_neighbor(i, [&](int, double weight) { edges += weight > 0 ? 1 : 0; });
      sum += strong;
      squares += strong * strong;
      if (edges > 0) counts.push_back(edges);
      hub = std::max(hub, {strong, i});
    }
    uneven_ = !counts.empty() && are_uneven(counts);
    branching_ = sum > 0 ? std::max(2.0, squares / sum - 1) : 2;

    Array<std::uint8_t> seen(graph.size(), 0);
    Array<int> queue(1, hub.second);
    seen[hub.second] = 1;
    const Index enough = (graph.size() + 1) / 2;
    for (Index head = 0; head < queue.size() && queue.size() < enough && hops_ < 64; ++hops_) {
      for (const Index level_end = queue.size(); head < level_end && queue.size() < enough;
           ++head) {
        for_each_strong(graph, queue[head], [&](int j) {
          if (std::exchange(seen[j], 1) == 0) queue.push_back(j);
        });
      }
    }
    reached_ = static_cast<double>(queue.size());
  }

  /// The power of the radius that the ball's size is.
  [[nodiscard]] double dimension() const {
    return std::log(std::max(reached_, 2.0)) / std::log(std::max(hops_, 1) + 1.0);
  }

  /// Whether vertices differ in their edge counts, and are few hops apart, as in a random graph.
  [[nodiscard]] bool is_network() const {
    return uneven_ && hops_ < 3.5 * std::log(reached_) / std::log(branching_);
  }

 private:
  // Counts vary in a kNN graph too, but many vertices have just k edges, and the mean is under 2 k.
  static bool are_uneven(const Array<double>& edge_counts) {
    const Eigen::Map<const Eigen::ArrayXd> counts(edge_counts.data(), edge_counts.size());
    const double least = counts.minCoeff();
    const double mean = counts.mean();
    const bool nearest_neighbors =
        least >= 3 && mean < 2 * least && 10 * (counts == least).count() > counts.size();
    return !nearest_neighbors && (counts - mean).square().mean() > (0.2 * mean) * (0.2 * mean);
  }

  template <class Visit>
  static void for_each_strong(const Graph& graph, int i, const Visit& visit) {
    double heaviest = 0;
    graph.for_each_neighbor(i, [&](int, double weight) { heaviest = std::max(heaviest, weight); });
    graph.for_each_neighbor(i, [&](int j, double weight) {
      if (weight > 0.1 * heaviest) visit(j);
    });
  }

  bool uneven_ = false;
  double branching_ = 2;
  double reached_ = 1;
  int hops_ = 0;
};

}  // namespace spectral::detail
