#pragma once

#include <bit>
#include <cmath>

#include "spectral/clusterer/tally.hpp"

namespace spectral::detail {

/// How many points a vertex stands for.
inline double points_at(const Graph& graph, Index i) {
  return graph.vertex_weights().size() > 0 ? graph.vertex_weights()[i] : 1;
}

inline double points_in(const Graph& graph) {
  return graph.vertex_weights().size() > 0 ? graph.vertex_weights().sum() : graph.size();
}

/// The weight from vertex i to other clusters than its own.
inline double weight_leaving(const Graph& graph, Span<const int> labels, Index i) {
  double sum = 0;
  graph.for_each_neighbor(i, [&, own = labels[i]](int j, double weight) {
    // A mask, as compilers would turn a product into a branch that they cannot predict.
    const std::uint64_t mask = 0 - std::uint64_t{labels[j] != own};
    sum += std::bit_cast<double>(std::bit_cast<std::uint64_t>(weight) & mask);
  });
  return sum;
}

/// Labels on a graph, with each cluster's cut and volume, and the moves that improve them. After
/// one pass over the edges, all work is on the clusters' borders.
class Partition {
 public:
  Partition(const Graph& graph, Array<int> labels, int count, Run& run)
      : graph_(graph),
        run_(run),
        labels_(std::move(labels)),
        clusters_(count),
        listed_(graph.size()) {
    const RowMatrix<double> zero = RowMatrix<double>::Zero(count, 4);
    const Block<double> totals = run.parallel_sum(
        graph.size(), graph.grain(), zero, [&](Index begin, Index end, RowMatrix<double>& sums) {
      for (Index i = begin; i < end; ++i) {
        const double cut = weight_leaving(graph, labels_, i);
        listed_[i] = cut > 0 ? 1 : 0;
        sums(labels_[i], 0) += cut;
        sums(labels_[i], 1) += graph.degrees()[i];
        sums(labels_[i], 2) += points_at(graph, i);
        sums(labels_[i], 3) += 1;
      }
    });
    for (int c = 0; c < count; ++c) {
      clusters_[c] = {totals(c, 0), totals(c, 1), totals(c, 2), static_cast<int>(totals(c, 3))};
    }
    border_ = indices_where(graph.size(), [&](int i) { return listed_[i] != 0; }, run);
  }

  struct Cluster {
    double cut = 0;
    double volume = 0;
    double size = 0;  ///< In points, of which a vertex may stand for several.
    int vertices = 0;

    [[nodiscard]] double ncut() const { return cut > 0 && volume > 0 ? cut / volume : 0; }
  };

  [[nodiscard]] const Array<int>& labels() const { return labels_; }
  [[nodiscard]] const Array<Cluster>& clusters() const { return clusters_; }

  [[nodiscard]] double ncut() const {
    return std::accumulate(clusters_.begin(), clusters_.end(), 0.0,
                           [](double sum, const Cluster& cluster) { return sum + cluster.ncut(); });
  }

  [[nodiscard]] double smallest() const {
    return std::min_element(clusters_.begin(), clusters_.end(),
                            [](const Cluster& a, const Cluster& b) {
      return a.size < b.size;
    })->size;
  }

  /// Each cluster's share of the points.
  [[nodiscard]] Array<double> shares() const {
    Array<double> parts;
    const double all = total(&Cluster::size);
    for (const Cluster& cluster : clusters_) parts.push_back(cluster.size / all);
    return parts;
  }

  [[nodiscard]] double total(double Cluster::* field) const {
    double sum = 0;
    for (const Cluster& cluster : clusters_) sum += cluster.*field;
    return sum;
  }

  [[nodiscard]] double modularity() const {
    const double whole = total(&Cluster::volume);
    double sum = 0;
    for (const auto& [cut, volume, size, vertices] : clusters_) {
      sum += whole > 0 ? (volume - cut) / whole - (volume / whole) * (volume / whole) : 0;
    }
    return sum;
  }

  /// Moves single vertices while that lowers the normalised cut.
  void lower_ncut() {
    move_vertices(
        [](const Cluster& from, const Cluster& to, double degree, double stay, double go) {
      const Cluster left{from.cut - degree + 2 * stay, from.volume - degree};
      const Cluster joined{to.cut + degree - 2 * go, to.volume + degree};
      return from.ncut() + to.ncut() - left.ncut() - joined.ncut();
    });
    measure_cuts();
  }

  /// Moves single vertices to where they have more weight, while that raises the modularity.
  void raise_modularity() {
    move_vertices([total = graph_.degrees().sum()](const Cluster& from, const Cluster& to,
                                                   double degree, double stay, double go) {
      return go > stay ? go - stay - degree * ((to.volume - from.volume + degree) / total) : 0;
    });
  }

  /// Merges clusters until `count` are left: first each that has fewer than `least` points into
  /// the larger one it is best linked to, then always the pair that lowers the normalised cut most.
  void merge_down_to(int count, double least) {
    Block<double> between = measure_cuts();
    Array<int> target = sequence(clusters_.size());
    Array<int> alive = target;
    while (alive.size() > count) {
      const auto [kept, gone] = best_merge(alive, between, least);
      Cluster& sum = clusters_[kept];
      sum = {sum.cut + clusters_[gone].cut - 2 * between(kept, gone),
             sum.volume + clusters_[gone].volume, sum.size + clusters_[gone].size,
             sum.vertices + clusters_[gone].vertices};
      for (const int c : alive) between(c, kept) = between(kept, c) += between(gone, c);
      std::replace(target.begin(), target.end(), gone, kept);
      alive.resize(std::remove(alive.begin(), alive.end(), gone) - alive.begin());
    }
    for (int& cluster : target) {
      cluster =
          static_cast<int>(std::lower_bound(alive.begin(), alive.end(), cluster) - alive.begin());
    }
    for (int& label : labels_) label = target[label];
    for (Index c = 0; c < alive.size(); ++c) clusters_[c] = clusters_[alive[c]];
    clusters_.resize(alive.size());
    measure_cuts();
  }

  /// Sets the cuts afresh, as updates lose tiny ones to rounding, and returns the weight between
  /// each two clusters.
  Block<double> measure_cuts() {
    const RowMatrix<double> zero = RowMatrix<double>::Zero(clusters_.size(), clusters_.size());
    Block<double> between =
        run_.parallel_sum(border_.size(), graph_.grain() + zero.size() / 4, zero,
                          [&](Index begin, Index end, RowMatrix<double>& sums) {
      for (Index at = begin; at < end; ++at) {
        const int own = labels_[border_[at]];
        graph_.for_each_neighbor(border_[at], [&](int j, double weight) {
          if (labels_[j] != own) sums(own, labels_[j]) += weight;
        });
      }
    });
    for (Index c = 0; c < clusters_.size(); ++c) clusters_[c].cut = between.row(c).sum();
    return between;
  }

 private:
  [[nodiscard]] std::pair<int, int> best_merge(const Array<int>& alive,
                                               const RowMatrix<double>& between,
                                               double least) const {
    std::pair<int, double> best{-1, 0};
    std::pair<int, int> pair;
    for (const int a : alive) {
      for (const int b : alive) {
        if (a == b) continue;
        const Cluster& first = clusters_[a];
        const Cluster& second = clusters_[b];
        const Cluster sum{first.cut + second.cut - 2 * between(a, b), first.volume + second.volume};
        const bool absorbs = first.size >= least && second.size < least;
        const std::pair<int, double> gain{
            absorbs ? 1 : 0, absorbs ? between(a, b) : first.ncut() + second.ncut() - sum.ncut()};
        if (gain <= best) continue;
        best = gain;
        pair = {a, b};
      }
    }
    return pair;
  }

  // `gain(from, to, degree, weight to from, weight to to)` is positive for a move worth making.
  // After the first sweep, only the neighbours of moved vertices are looked at again.
  template <class Gain>
  void move_vertices(const Gain& gain) {
    Tally towards(clusters_.size());
    Array<int> open = border_;
    for (int sweep = 0; sweep < 10 && !open.empty(); ++sweep) {
      Array<int> next;
      for (const int i : open) {
        if (i % 1024 == 0) run_.advance();
        if (clusters_[labels_[i]].vertices == 1) continue;
        towards.count(graph_, i, [&](int j) { return labels_[j]; });
        const int from = labels_[i];
        const double degree = graph_.degrees()[i];
        std::pair<double, int> best{0, from};
        for (const int to : towards.groups()) {
          const double worth =
              to != from ? gain(clusters_[from], clusters_[to], degree, towards[from], towards[to])
                         : 0;
          if (worth > best.first) best = {worth, to};
        }
        if (best.second != from) move(i, best.second, towards, next);
      }
      for (const int i : next) listed_[i] = 1;
      open = std::move(next);
    }
  }

  void move(int i, int to, const Tally& towards, Array<int>& next) {
    const double degree = graph_.degrees()[i];
    const double points = points_at(graph_, i);
    Cluster& left = clusters_[labels_[i]];
    Cluster& joined = clusters_[to];
    left = {left.cut - degree + 2 * towards[labels_[i]], left.volume - degree, left.size - points,
            left.vertices - 1};
    joined = {joined.cut + degree - 2 * towards[to], joined.volume + degree, joined.size + points,
              joined.vertices + 1};
    labels_[i] = to;
    graph_.for_each_neighbor(i, [&](int j, double) {
      if (listed_[j] == 0) border_.push_back(j);
      if (std::exchange(listed_[j], 2) != 2) next.push_back(j);
    });
  }

  const Graph& graph_;
  Run& run_;
  Array<int> labels_;
  Array<Cluster> clusters_;
  Array<int> border_;           // at least the vertices with a neighbour in another cluster
  Array<std::uint8_t> listed_;  // 1 if in the border, 2 if also due in the next sweep
};

}  // namespace spectral::detail
