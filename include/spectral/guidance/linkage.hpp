#pragma once

// Average linkage (Sokal and Michener, 1958), stopped at the caller's distance.

#include "spectral/core/random.hpp"
#include "spectral/geometry/geometry.hpp"
#include "spectral/guidance/tuning.hpp"

namespace spectral::detail {

/// Groups of weighted points, and what it costs to merge two.
class Linkage {
 public:
  /// Each point starts as a group. Empty `weights` count each once.
  Linkage(const Space& space, Span<const double> weights, double within)
      : space_(space),
        weights_(weights.empty() ? Array<double>(space.size(), 1.0) : Array<double>(weights)),
        within_(within),
        group_of_(sequence(space.size())),
        members_(group_of_, space.size()),
        masses_(weights_) {}

  [[nodiscard]] int count() const { return members_.size(); }
  [[nodiscard]] const Array<int>& group_of() const { return group_of_; }
  [[nodiscard]] const Array<double>& masses() const { return masses_; }
  [[nodiscard]] int any_member(int group) const { return members_[group][0]; }

  /// The mean distance between the points of two groups, from a sample if they are many.
  [[nodiscard]] double mean_distance(int a, int b) const {
    const Span<const int> first = members_[std::min(a, b)];
    const Span<const int> second = members_[std::max(a, b)];
    const Index all = first.size() * second.size();
    const Index pairs = std::min<Index>(all, tuning::sampled_pairs);
    if (all == 1) return space_.distance(first[0], second[0]);
    Random random(static_cast<std::uint64_t>(first[0]), second[0]);
    const Index shift = random.below(all);
    double mean = 0;
    double total = 0;
    for (Index t = 0; t < pairs; ++t) {
      // Both groups are covered evenly, in unrelated orders.
      const Index turn = pairs == all ? t % second.size() * pairs : t * 7 % pairs * second.size();
      const int i = first[(t * first.size() / pairs + shift) % first.size()];
      const int j = second[(turn / pairs + shift / first.size()) % second.size()];
      const double weight = weights_[i] * weights_[j];
      total += weight;
      mean += (space_.distance(i, j) - mean) * (weight / total);
    }
    return mean;
  }

  /// The same from group `a` to each group before it.
  void mean_distances_before(int a, double* out) const {
    // While every point is its own group, one call measures a row at several times the rate.
    if (count() == space_.size())
      return space_.distances(a, Span<const int>(group_of_).slice(0, a), out);
    for (int b = 0; b < a; ++b) out[b] = mean_distance(a, b);
  }

  /// Not positive for groups that belong together. Groups that are forced together pay for the
  /// points that this wrongs, so outliers give way before two large groups do.
  [[nodiscard]] double cost(double distance, double mass_a, double mass_b) const {
    return excess(distance) * (distance > within_ ? 1 / (1 / mass_a + 1 / mass_b) : 1);
  }

  [[nodiscard]] double excess(double distance) const { return distance - within_; }

  /// Merges the groups that have the same entry in `target`, which is renumbered to the new groups.
  void merge(Array<int>& target) {
    const int merged = renumber(target, count());
    for (int& group : group_of_) group = target[group];
    members_ = Groups(group_of_, merged);
    masses_ = Array<double>(merged, 0.0);
    for (Index i = 0; i < group_of_.size(); ++i) masses_[group_of_[i]] += weights_[i];
  }

 private:
  const Space& space_;
  Array<double> weights_;
  double within_;
  Array<int> group_of_;
  Groups members_;
  Array<double> masses_;
};

/// Merges the cheapest pair of a few groups, for as long as they are more than `most`, or more than
/// `least` and the pair belongs together. Returns whether `most` forced a merge.
inline bool merge_by_table(Linkage& linkage, int least, int most, Run& run) {
  const int count = linkage.count();
  Block<double> apart = allocate<double>(count, count);
  run.parallel_for(count, 8, [&](Index begin, Index end) {
    for (auto a = static_cast<int>(begin); a < end; ++a) {
      linkage.mean_distances_before(a, &apart(a, 0));
      for (int b = 0; b < a; ++b) apart(b, a) = apart(a, b);
    }
  });
  Array<double> masses = linkage.masses();
  Array<int> alive = sequence(count);
  const auto cheapest = [&](int a) {
    std::pair<double, int> best{unlimited, a};
    for (const int b : alive) {
      if (b == a || (best.first <= 0 && linkage.excess(apart(a, b)) > best.first)) continue;
      best = std::min(best, {linkage.cost(apart(a, b), masses[a], masses[b]), b});
    }
    return best;
  };
  // A merge makes no pair cheaper than the cheapest was, so an old offer is checked only when it
  // comes first.
  Array<std::pair<double, int>> offers;
  for (const int a : alive) offers.push_back(cheapest(a));
  DisjointSets merged(count);
  bool forced = false;
  while (alive.size() > least) {
    run.advance();
    const int a = *std::min_element(alive.begin(), alive.end(),
                                    [&](int x, int y) { return offers[x] < offers[y]; });
    const double promised = offers[a].first;
    offers[a] = cheapest(a);
    const int b = offers[a].second;
    if (offers[a].first > promised) continue;
    if (offers[a].first > 0 && alive.size() <= most) break;
    forced = forced || offers[a].first > 0;
    alive.resize(std::remove(alive.begin(), alive.end(), b) - alive.begin());
    masses[a] += masses[b];
    for (const int c : alive) {
      if (c != a)
        apart(c, a) = apart(a, c) += (apart(b, c) - apart(a, c)) * (masses[b] / masses[a]);
    }
    offers[a] = cheapest(a);
    merged.unite(a, b);
  }
  Array<int> target = merged.labels();
  linkage.merge(target);
  return forced;
}

}  // namespace spectral::detail
