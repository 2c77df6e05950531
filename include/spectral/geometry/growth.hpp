#pragma once

#include <cmath>

#include "spectral/core/graph.hpp"
#include "spectral/core/random.hpp"

namespace spectral::detail {

/// What a graph without points shows of its kind. A ball along its strong edges grows like a power
/// of its radius in a mesh or a graph on points, and exponentially in a network.
class Growth {
 public:
  explicit Growth(const Graph& graph) {
    double sum = 0;
    double squares = 0;
    Array<double> counts;
    std::pair<double, int> hub{-1, 0};
    for (const int i : Random(0).sample(graph.size(), 512)) {
      double strong = 0;
      double edges = 0;
      for_each_strong(graph, i, [&](int) { ++strong; });
      graph.for_each_neighbor(i, [&](int, double weight) { edges += weight > 0 ? 1 : 0; });
      sum += strong;
      squares += strong * strong;
      if (edges > 0) counts.push_back(edges);
      hub = std::max(hub, {strong, i});
    }
    if (!counts.empty()) read_counts(counts);
    branching_ = sum > 0 ? std::max(2.0, squares / sum - 1) : 2;
    grow_ball(graph, hub.second);
  }

  /// The power of the radius that the ball's size is, or what one-sided neighbours show if that is
  /// more: a ball stalls at the border of each cluster.
  [[nodiscard]] double dimension() const {
    return std::max(std::log(std::max(reached_, 2.0)) / std::log(std::max(hops_, 1) + 1.0),
                    dimension_of_lists_);
  }

  /// Whether vertices differ in their edge counts, and are few hops apart, as in a random graph.
  [[nodiscard]] bool is_network() const {
    return uneven_ && hops_ < most_detour * std::log(reached_) / std::log(branching_);
  }

 private:
  static constexpr double strong_share = 0.1;   // of a vertex's heaviest edge
  static constexpr double uneven_spread = 0.2;  // of the edge counts; a mesh has less
  static constexpr double most_detour = 3.5;    // in hops, over a random graph; a mesh has more
  static constexpr int most_hops = 64;
  // In a graph of m nearest neighbours, a tenth of the vertices or more have just m edges.
  static constexpr double least_plain_share = 0.1;
  // The others have more: in d dimensions, about this times sqrt(d m) in the mean.
  static constexpr double one_sided_rate = 0.6;

  void read_counts(const Array<double>& edge_counts) {
    const Eigen::Map<const Eigen::ArrayXd> counts(edge_counts.data(), edge_counts.size());
    const double least = counts.minCoeff();
    const double mean = counts.mean();
    const double plain =
        static_cast<double>((counts == least).count()) / static_cast<double>(counts.size());
    if (least >= 3 && mean < 2 * least && plain > least_plain_share) {
      dimension_of_lists_ = std::pow((mean - least) / one_sided_rate, 2) / least;
    } else {
      uneven_ = (counts - mean).square().mean() > std::pow(uneven_spread * mean, 2);
    }
  }

  void grow_ball(const Graph& graph, int center) {
    Array<std::uint8_t> seen(graph.size(), 0);
    Array<int> queue(1, center);
    seen[center] = 1;
    const Index enough = (graph.size() + 1) / 2;
    for (Index head = 0; head < queue.size() && queue.size() < enough && hops_ < most_hops;
         ++hops_) {
      for (const Index level_end = queue.size(); head < level_end && queue.size() < enough;
           ++head) {
        for_each_strong(graph, queue[head], [&](int j) {
          if (std::exchange(seen[j], 1) == 0) queue.push_back(j);
        });
      }
    }
    reached_ = static_cast<double>(queue.size());
  }

  template <class Visit>
  static void for_each_strong(const Graph& graph, int i, const Visit& visit) {
    double heaviest = 0;
    graph.for_each_neighbor(i, [&](int, double weight) { heaviest = std::max(heaviest, weight); });
    graph.for_each_neighbor(i, [&](int j, double weight) {
      if (weight > strong_share * heaviest) visit(j);
    });
  }

  bool uneven_ = false;
  double dimension_of_lists_ = 0;
  double branching_ = 2;
  double reached_ = 1;
  int hops_ = 0;
};

}  // namespace spectral::detail
