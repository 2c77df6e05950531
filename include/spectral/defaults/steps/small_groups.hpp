#pragma once

#include "spectral/clusterer/partition.hpp"
#include "spectral/defaults/steps/cheap_cuts.hpp"

namespace spectral::detail {

/// Groups that are too small to be clusters, unless nothing better is on offer.
class SmallGroups {
 public:
  /// Begins with the strays.
  SmallGroups(const SolvedGraph& solved, int clusters, Run& run)
      : solved_(solved),
        run_(run),
        clusters_(clusters),
        single_(solved.graph.vertex_weights().size() > 0 ? solved.graph.vertex_weights().minCoeff()
                                                         : 1) {
    const int last = std::min(solved.components.count(), solved.kept_components + clusters);
    if (solved.has_strays())
      offer_each(solved.components.of, solved.components.count(), solved.kept_components, last,
                 false);
  }

  /// The share of the points below which a group is tiny.
  [[nodiscard]] double tiny() const { return tuning::tiny_share / clusters_; }

  /// Adds the tiny clusters of a labelling. `apart` vouches that they stand apart from the rest.
  void offer(Span<const int> labels, int count, bool apart) {
    offer_each(labels, count, 0, count, apart);
  }

  /// Adds a group of any size that has a valley all around it.
  void offer_island(Span<const int> labels, int island) {
    Array<int> members;
    for (int i = 0; i < labels.size(); ++i) {
      if (labels[i] == island) members.push_back(i);
    }
    add(members, unlimited, true);
  }

  /// A small group takes a cluster exactly when the alternative is to cut a group that has no cheap
  /// cut. So while two clusters are one group, they merge, and the largest small group gets the
  /// label that is freed.
  void promote(Array<int>& labels) {
    if (groups_.empty()) return;
    std::sort(groups_.begin(), groups_.end(), [](const Group& a, const Group& b) {
      return std::tuple(a.size, a.members[0], a.apart) > std::tuple(b.size, b.members[0], b.apart);
    });
    int spare = solved_.graph.facts().network ? clusters_ - communities_beyond_chance(solved_, run_)
                                              : clusters_;
    std::optional<Cut> cut;
    for (const Group& group : groups_) {
      if (holds_a_cluster(group, labels)) continue;
      if (!cut) cut = spare > 0 ? needless_cut(labels) : std::nullopt;
      if (!cut) return;
      Array<int> changed = labels;
      std::replace(changed.begin(), changed.end(), cut->second, cut->first);
      const int home = changed[group.members[0]];
      for (const int i : group.members) changed[i] = cut->second;
      const bool stands_apart = group.apart || 2 * conductance(group) < cut->cost ||
                                !are_one_group(solved_, changed, home, cut->second, run_);
      if (!stands_apart) continue;
      labels = std::move(changed);
      cut.reset();
      --spare;
    }
  }

 private:
  struct Group {
    Array<int> members;  // ascending
    double size;
    bool apart;
  };

  struct Cut {
    double cost;  // the weight between the two, over the volume of each
    int first;
    int second;
  };

  void add(Span<const int> members, double most, bool apart) {
    double size = 0;
    for (const int i : members) size += points_at(solved_.graph, i);
    if (size < most && size >= tuning::least_group * single_)
      groups_.push_back({Array<int>(members), size, apart});
  }

  void offer_each(Span<const int> labels, int count, int first, int last, bool apart) {
    const double most = tiny() * points_in(solved_.graph);
    const Groups members(labels, count);
    for (int group = first; group < last; ++group) add(members[group], most, apart);
  }

  // Whether the cluster that the group lies in is little more than the group itself.
  [[nodiscard]] bool holds_a_cluster(const Group& group, const Array<int>& labels) const {
    const int home = labels[group.members[group.members.size() / 2]];
    double size = 0;
    for (Index i = 0; i < labels.size(); ++i)
      size += labels[i] == home ? points_at(solved_.graph, i) : 0;
    return size < 1.25 * group.size;
  }

  [[nodiscard]] double conductance(const Group& group) const {
    double leaving = 0;
    double mass = 0;
    for (const int i : group.members) {
      mass += solved_.pencil.mass[i];
      solved_.graph.for_each_neighbor(i, [&](int j, double weight) {
        leaving += std::binary_search(group.members.begin(), group.members.end(), j) ? 0 : weight;
      });
    }
    return leaving / mass;
  }

  // The dearest cut between two clusters, if they are one group.
  [[nodiscard]] std::optional<Cut> needless_cut(const Array<int>& labels) const {
    Partition partition(solved_.graph, labels, clusters_, run_);
    const Block<double> between = partition.measure_cuts();
    const double least = tiny() * points_in(solved_.graph);
    Cut dearest{0, 0, 0};
    for (int a = 0; a < clusters_; ++a) {
      for (int b = 0; b < a; ++b) {
        // A cluster that is tiny itself is no half of a group.
        if (between(a, b) == 0 ||
            std::min(partition.clusters()[a].size, partition.clusters()[b].size) < least)
          continue;
        const double cost = between(a, b) / partition.clusters()[a].volume +
                            between(a, b) / partition.clusters()[b].volume;
        if (cost > dearest.cost) dearest = {cost, b, a};
      }
    }
    if (dearest.cost == 0) return std::nullopt;
    if (solved_.graph.facts().network) return dearest;
    Array<int> rest = labels;  // or the small groups' own cuts would count
    for (const Group& group : groups_) {
      for (const int i : group.members) rest[i] = -1;
    }
    return are_one_group(solved_, rest, dearest.first, dearest.second, run_)
               ? std::optional(dearest)
               : std::nullopt;
  }

  const SolvedGraph& solved_;
  Run& run_;
  int clusters_;
  double single_;  // the weight of one point
  Array<Group> groups_;
};

}  // namespace spectral::detail
