#pragma once

// `AutoK::same_within` at any size. Groups merge along the graph until a table can hold them.

#include "spectral/core/contract.hpp"
#include "spectral/count/counting.hpp"
#include "spectral/guidance/linkage.hpp"

namespace spectral::detail {

/// Average linkage in rounds. Each group offers to join its nearest neighbour in the graph, and the
/// better offers are taken, so that merges come in nearly the order of their cost.
class MergingRounds {
 public:
  MergingRounds(Linkage& linkage, const SolvedGraph& solved, Run& run)
      : linkage_(linkage), points_(*solved.points), graph_(&solved.graph), run_(run) {}

  /// Merges at a cost of at most `limit`, until `count` groups are left or no offer is.
  void merge_down_to(int count, double limit) {
    settled_ = Array<std::uint8_t>(linkage_.count(), 0);
    while (linkage_.count() > count) {
      Array<Offer> offers = offers_by_graph(limit);
      if (offers.empty()) offers = offers_by_search(limit);
      if (offers.empty()) return;
      accept(std::move(offers), linkage_.count() - count, limit);
    }
  }

 private:
  struct Offer {
    double cost = unlimited;
    int from = -1;
    int to = -1;
    double distance = 0;

    bool operator<(const Offer& other) const {
      return cost != other.cost ? cost < other.cost : from < other.from;
    }
  };

  void consider(int from, int to, double limit, Offer& best) const {
    const double distance = linkage_.mean_distance(from, to);
    const double cost = linkage_.cost(distance, linkage_.masses()[from], linkage_.masses()[to]);
    if (cost <= limit && (best.from < 0 || cost < best.cost)) best = {cost, from, to, distance};
  }

  static Array<Offer> only_made(Array<Offer> offers) {
    const auto is_blank = [](const Offer& offer) { return offer.from < 0; };
    offers.resize(std::remove_if(offers.begin(), offers.end(), is_blank) - offers.begin());
    return offers;
  }

  // No merge of others brings them nearer, so a group that finds nobody need not look again.
  Array<Offer> offers_by_graph(double limit) {
    Array<Offer> offers(linkage_.count(), Offer{});
    run_.parallel_for(offers.size(), 256, [&](Index begin, Index end) {
      Array<std::pair<double, int>> links;
      for (auto group = static_cast<int>(begin); group < end; ++group) {
        if (settled_[group] != 0) continue;
        links.clear();
        graph_->for_each_neighbor(group, [&](int other, double weight) {
          if (other != group) links.push_back({-weight / linkage_.masses()[other], other});
        });
        const Index most = std::min<Index>(links.size(), tuning::most_compared);
        for (Index t = 0; t < most && (t < tuning::first_compared || offers[group].from < 0); ++t) {
          std::iter_swap(links.begin() + t, std::min_element(links.begin() + t, links.end()));
          consider(group, links[t].second, limit, offers[group]);
        }
        settled_[group] = offers[group].from < 0 ? 1 : 0;
      }
    });
    return only_made(std::move(offers));
  }

  // For the groups that the graph shows too few neighbours, such as whole components.
  [[nodiscard]] Array<Offer> offers_by_search(double limit) const {
    Array<int> heads;
    Array<int> lonely;
    for (int group = 0; group < linkage_.count(); ++group) {
      heads.push_back(linkage_.any_member(group));
      if (graph_->row(group).size < tuning::first_compared) lonely.push_back(heads.back());
    }
    if (lonely.empty()) return {};
    const NeighborTable nearest =
        points_.nearest_among(heads, lonely, tuning::first_compared + 1, unlimited, run_);
    Array<Offer> offers(lonely.size(), Offer{});
    run_.parallel_for(lonely.size(), 256, [&](Index begin, Index end) {
      for (Index q = begin; q < end; ++q) {
        for (const int head : nearest.neighbors(q)) {
          if (head < 0 || head == lonely[q]) continue;
          consider(linkage_.group_of()[lonely[q]], linkage_.group_of()[head], limit, offers[q]);
        }
      }
    });
    return only_made(std::move(offers));
  }

  // A group may take in several others, as hubs must if the rounds are to be few. Each newcomer is
  // then measured against the one before it too.
  void accept(Array<Offer> offers, int most_merges, double limit) {
    const int count = linkage_.count();
    std::sort(offers.begin(), offers.end());
    const auto share =
        static_cast<Index>(tuning::accepted_share * static_cast<double>(offers.size()));
    offers.resize(std::min(offers.size(), std::max<Index>(share, 1 + count / 16)));
    Array<int> target = sequence(count);
    Array<int> last_guest(count, -1);
    Array<double> masses = linkage_.masses();
    for (const auto& [cost, from, to, distance] : offers) {
      if (from % 256 == 0) run_.advance();
      if (last_guest[from] >= 0 || target[to] != to) continue;
      if (last_guest[to] >= 0) {
        const double own = linkage_.masses()[to] / masses[to];
        const double mean =
            own * distance + (1 - own) * linkage_.mean_distance(from, last_guest[to]);
        const double raised = linkage_.cost(mean, masses[from], masses[to]);
        if (raised > limit) continue;
      }
      target[from] = to;
      last_guest[to] = from;
      masses[to] += masses[from];
      if (--most_merges == 0) break;
    }
    linkage_.merge(target);
    Array<std::uint8_t> settled(linkage_.count(), 1);
    for (int group = 0; group < count; ++group) {
      if (settled_[group] == 0 || last_guest[group] >= 0) settled[target[group]] = 0;
    }
    settled_ = std::move(settled);
    coarse_ = contract(*graph_, target, Groups(target, linkage_.count()), run_);
    graph_ = &coarse_;
  }

  Linkage& linkage_;
  const Space& points_;
  const Graph* graph_;  // on the groups
  Graph coarse_;
  Array<std::uint8_t> settled_;
  Run& run_;
};

/// The groups that average linkage leaves at the distance `within`.
template <class = void>
ChosenCount count_within(double within, const Counting& counting) {
  const SolvedGraph& solved = counting.solved;
  if (!is_finite(within) || within <= 0) {
    fail("AutoK::same_within is ", within, "; it must be a positive, finite distance");
  }
  if (!solved.points) {
    fail(
        "AutoK::same_within needs the distance between any two points; an affinity, "
        "neighbor_lists and a spectrum without coordinates have none");
  }
  Linkage linkage(*solved.points, solved.graph.vertex_weights(), within);
  const int tabled =
      linkage.count() <= tuning::exactly_linked ? linkage.count() : tuning::tabled_groups;
  MergingRounds rounds(linkage, solved, counting.run);
  rounds.merge_down_to(std::max(tabled, counting.least), 0);
  bool forced = linkage.count() > std::max(tabled, counting.most);
  rounds.merge_down_to(std::max(tabled, counting.most), unlimited);
  if (linkage.count() <= tabled) {
    forced = merge_by_table(linkage, counting.least, counting.most, counting.run) || forced;
  }
  ChosenCount chosen(linkage.count());
  chosen.proposal.assign(linkage.group_of().begin(), linkage.group_of().end());
  chosen.beyond_most = forced;
  return chosen;
}

}  // namespace spectral::detail
