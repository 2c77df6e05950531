#pragma once

#include "spectral/clusterer/partition.hpp"
#include "spectral/core/contract.hpp"
#include "spectral/defaults/kinds.hpp"
#include "spectral/defaults/steps/communities.hpp"

namespace spectral::detail {

/// A binary tree of ever larger groups of vertices, from ever coarser contractions of the graph.
///
/// Each merge notes the eigenvalue that undoing it would have in the subgraph of the merged group:
/// the Rayleigh quotient of the split. Those stand in for the spectrum when k eigenvectors are too
/// many to solve for. Time and memory are about linear in the edges, whatever k is.
class MergeTree {
 public:
  /// A graph of a few groups: the weight between each two, and within each on the diagonal.
  struct Coarse {
    Block<double> weights;
    Array<double> points;
  };

  struct Node {
    double volume = 0;
    double inner = 0;  ///< The volume of the subgraph on its vertices.
    double points = 0;
    double value = 0;  ///< The eigenvalue of its split.
    int left = -1;
    int right = -1;
  };

  /// 1 for each node that is split.
  using Splits = Array<std::uint8_t>;

  /// The leaves are fine enough for `least` clusters, and about as fine as `most`.
  MergeTree(const SolvedGraph& solved, int least, int most, Run& run)
      : shapes_(has_shapes(solved.graph)),
        most_groups_(shapes_ ? static_cast<int>(std::min<double>(tuning::groups_per_shape * most,
                                                                 tuning::most_shape_groups))
                             : tuning::most_coarse_groups) {
    const Graph& graph = solved.graph;
    double resolution = std::max(tuning::coarse_resolution,
                                 std::min<double>(most, graph.size() / tuning::points_per_leaf));
    for (bool absorb = true;; resolution *= 4) {
      leaf_of_ = knit_groups(graph, resolution, run);
      // A lone vertex or a pair is no cluster, unless there would be too few without them.
      for (int i = 0; i < graph.size() && absorb; ++i) {
        if (solved.is_stray(i) &&
            solved.components.sizes[solved.components.of[i]] < tuning::least_group)
          leaf_of_[i] = leaf_of_[solved.host(i)];
      }
      leaves_ = renumber(leaf_of_, graph.size());
      if (leaves_ >= least || !absorb) break;
      absorb = resolution < 16.0 * graph.size();
    }
    grow(graph, resolution, run);
  }

  /// The contracted graph to count on; empty if it has too many components.
  [[nodiscard]] const Coarse& coarse() const { return coarse_; }

  [[nodiscard]] bool is_of_shapes() const { return shapes_; }
  /// The leaves come first, then each merge after its parts.
  [[nodiscard]] const Node& operator[](Index at) const { return nodes_[at]; }
  [[nodiscard]] Index size() const { return nodes_.size(); }
  [[nodiscard]] int leaves() const { return leaves_; }
  [[nodiscard]] Index root() const { return nodes_.size() - 1; }

  /// Each vertex's label. Every split starts a cluster.
  [[nodiscard]] Array<int> labels(const Splits& split) const {
    Array<int> label(size(), 0);
    int next = 1;
    for (Index at = root(); at >= leaves_; --at) {
      label[nodes_[at].left] = label[at];
      label[nodes_[at].right] = split[at] != 0 ? next++ : label[at];
    }
    Array<int> labels = leaf_of_;
    for (int& item : labels) item = label[item];
    return labels;
  }

 private:
  // Each round halves the price of joining, and contracts the groups that have formed.
  void grow(const Graph& graph, double resolution, Run& run) {
    Graph level = contract(graph, leaf_of_, Groups(leaf_of_, leaves_), run);
    nodes_ = Array<Node>(leaves_, {.value = shapes_ ? tuning::leaf_value_in_shapes : 1});
    for (int i = 0; i < graph.size(); ++i) {
      nodes_[leaf_of_[i]].volume += graph.degrees()[i];
      nodes_[leaf_of_[i]].points += points_at(graph, i);
    }
    for (int leaf = 0; leaf < leaves_; ++leaf) {
      nodes_[leaf].inner = std::max(0.0, nodes_[leaf].volume - level.degrees()[leaf]);
    }
    if (shapes_) bound_leaf_values(graph);

    Array<int> tops = sequence(leaves_);
    const double total = graph.degrees().sum();
    while (true) {
      const bool coarse_enough =
          shapes_ || resolution < tuning::coarse_resolution || level.entries() == 0;
      if (coarse_enough && coarse_.points.empty() && level.size() <= most_groups_)
        keep(level, tops);
      if (level.entries() == 0) break;
      const Array<int> group_of =
          join(level, tops, resolution > 1e-6 ? resolution / total : 0, run);
      // The coarse groups are counted on, so at their resolution the rounds go on while they pay.
      const bool lingers =
          resolution == tuning::coarse_resolution && 10 * tops.size() < 9 * level.size();
      if (tops.size() < level.size())
        level = contract(level, group_of, Groups(group_of, tops.size()), run);
      if (!lingers)
        resolution = resolution > tuning::coarse_resolution
                         ? std::max(resolution / 2, tuning::coarse_resolution)
                         : resolution / 2;
    }

    // Components join last, the smallest first, so that the largest are the first to be parted.
    std::sort(tops.begin(), tops.end(), [&](int a, int b) {
      return std::pair(nodes_[a].volume, a) < std::pair(nodes_[b].volume, b);
    });
    for (Index at = 1; at < tops.size(); ++at) tops[at] = merge(tops[at - 1], tops[at], 0);
  }

  // A leaf that is nearly a clique is as hard to split as one. With m vertices of degree d, its
  // eigenvalue is at least (2 d - m + 2) / d (Fiedler, 1973). The heaviest edge is the unit of d.
  void bound_leaf_values(const Graph& graph) {
    Array<double> heaviest(leaves_, 0.0);
    Array<int> sizes(leaves_, 0);
    for (int i = 0; i < graph.size(); ++i) {
      double most = heaviest[leaf_of_[i]];
      graph.for_each_neighbor(i, [&](int, double weight) { most = std::max(most, weight); });
      heaviest[leaf_of_[i]] = most;
      ++sizes[leaf_of_[i]];
    }
    for (int leaf = 0; leaf < leaves_; ++leaf) {
      Node& node = nodes_[leaf];
      if (node.inner == 0 || sizes[leaf] < tuning::least_group) continue;
      const double degree = node.inner / heaviest[leaf] / sizes[leaf];
      node.value = std::max(node.value, (2 * degree - sizes[leaf] + 2) / degree);
    }
  }

  void keep(const Graph& level, const Array<int>& tops) {
    coarse_.weights = RowMatrix<double>::Zero(level.size(), level.size());
    for (int i = 0; i < level.size(); ++i) {
      level.for_each_neighbor(i, [&](int j, double weight) { coarse_.weights(i, j) = weight; });
      coarse_.weights(i, i) = nodes_[tops[i]].inner;
      coarse_.points.push_back(nodes_[tops[i]].points);
    }
  }

  int merge(int a, int b, double link) {
    const Node left = nodes_[a];
    const Node right = nodes_[b];
    const double value = link > 0 ? link / (left.inner + link) + link / (right.inner + link) : 0;
    nodes_.push_back({left.volume + right.volume, left.inner + right.inner + 2 * link,
                      left.points + right.points, value, a, b});
    return static_cast<int>(root());
  }

  // Lets each vertex of the level that is still alone join the group that it gains most by. `tops`
  // has the node of each vertex, and afterwards that of each group.
  Array<int> join(const Graph& level, Array<int>& tops, double price, Run& run) {
    Array<int> group_of = sequence(level.size());
    Array<double> volumes(level.size());
    for (int i = 0; i < level.size(); ++i) volumes[i] = nodes_[tops[i]].volume;
    const Array<int> before = tops;
    Tally towards(level.size());
    for (int i = 0; i < level.size(); ++i) {
      if (i % 1024 == 0) run.advance();
      if (tops[i] != before[i]) continue;
      towards.count(level, i, [&](int j) { return group_of[j]; });
      const int best = best_group(towards, volumes, volumes[i], price, i).second;
      if (best == i) continue;
      group_of[i] = best;
      volumes[best] += volumes[i];
      tops[best] = merge(tops[best], tops[i], towards[best]);
    }
    Array<int> joined;
    const Array<int> leaders = group_of;
    joined.resize(renumber(group_of, level.size()));
    for (int i = 0; i < level.size(); ++i) joined[group_of[i]] = tops[leaders[i]];
    tops = std::move(joined);
    return group_of;
  }

  bool shapes_;
  int most_groups_;
  Coarse coarse_;
  Array<int> leaf_of_;
  int leaves_ = 0;
  Array<Node> nodes_;
};

}  // namespace spectral::detail
