#pragma once

// Repeated measurements and re-encoded files give near copies. They fill each other's neighbour
// lists, so that the graph no longer shows the data's shape, unless they are merged like copies.

#include <algorithm>
#include <optional>

#include "spectral/core/disjoint_sets.hpp"
#include "spectral/core/random.hpp"
#include "spectral/defaults/tuning.hpp"
#include "spectral/geometry/geometry.hpp"

namespace spectral::detail {

/// Finds clumps of up to `most` points. A small one shows as a jump in its points' distances, and
/// one that fills their lists as a set that no list leads out of.
class Clumps {
 public:
  Clumps(NeighborTable table, int most) : table_(std::move(table)), most_(most) {}

  /// Whether more points are in clumps than chance explains. Points on a line, where chance makes
  /// the most jumps, get 0.4 votes each.
  [[nodiscard]] bool common() const {
    const Array<int> sample = Random(0).sample(table_.size(), 256);
    Index votes = 0;
    for (const int i : sample) {
      const int tight = before_jump(i);
      votes += tight >= 4 ? 4 : std::min(tight, 1);
    }
    if (static_cast<double>(votes) > tuning::clump_votes * static_cast<double>(sample.size()))
      return true;
    Array<int> visitor(table_.size(), -1);
    const Array<int> starts = Random(0).sample(table_.size(), 24);
    const auto closed = std::ranges::count_if(starts, [&](int i) { return enclosed(i, visitor); });
    return static_cast<double>(closed) >
           tuning::enclosed_share * static_cast<double>(starts.size());
  }

  /// Each point's clump, numbered by first appearance. Other points are alone in theirs.
  [[nodiscard]] Array<int> labels(Run& run) const {
    const auto n = static_cast<int>(table_.size());
    Array<int> tight(n);
    for (int i = 0; i < n; ++i) tight[i] = before_jump(i);
    const Groups sets = sets_without_jumps(tight, run);
    DisjointSets clumps(n);
    Array<double> widths;
    for (int set = 0; set < sets.size(); ++set) {
      const Span<const int> members = sets[set];
      const auto smooth = std::ranges::count_if(members, [&](int i) { return tight[i] == 0; });
      const bool closed = members.size() <= most_ && 2 * smooth > table_.count();
      for (const int i : members) {
        if (closed) clumps.unite(i, members[0]);
        for (const int j : table_.neighbors(i).slice(0, tight[i])) clumps.unite(i, j);
        const int own = closed ? table_.count() : tight[i];
        if (own > 0) widths.push_back(table_.distances(i)[own - 1]);
      }
    }
    if (!widths.empty()) gather_rest(clumps, tuning::clump_reach * median_of(std::move(widths)));
    return clumps.labels();
  }

 private:
  // What the lists without a jump connect, but for their edges into far denser places.
  [[nodiscard]] Groups sets_without_jumps(const Array<int>& tight, Run& run) const {
    const auto edges_of = [&](int i, const auto& add) {
      for (int t = 0; t < table_.count() && tight[i] == 0; ++t) {
        const int j = table_.neighbors(i)[t];
        if (table_.distances(i)[t] <= tuning::clump_jump * table_.distances(j)[table_.count() - 1])
          add(j);
      }
    };
    const DisjointSets sets(static_cast<int>(table_.size()), edges_of, run);
    return {sets.labels(), sets.count()};
  }

  // Clumps that touch show no jump, and would be all but cut off among the merged ones.
  void gather_rest(DisjointSets& clumps, double width) const {
    const Array<int> clump_of = clumps.labels();
    Array<int> sizes(clumps.count(), 0);
    for (const int clump : clump_of) ++sizes[clump];
    for (int i = 0; i < clump_of.size(); ++i) {
      if (sizes[clump_of[i]] != 1) continue;
      for (int t = 0; t < std::min(table_.count(), most_ - 1) && table_.distances(i)[t] <= width;
           ++t) {
        const int j = table_.neighbors(i)[t];
        if (sizes[clump_of[j]] != 1) continue;
        clumps.unite(i, j);
        sizes[clump_of[i]] = sizes[clump_of[j]] = 0;
      }
    }
  }

  // How many of the point's neighbours come before the largest jump in distance, if there is one.
  // A close pair is often chance, so it needs a larger jump.
  [[nodiscard]] int before_jump(int i) const {
    const Span<const double> lengths = table_.distances(i);
    std::pair<double, int> largest{tuning::clump_jump, 0};
    for (int t = 1; t < std::min(table_.count(), most_); ++t) {
      const double ratio = lengths[t] / lengths[t - 1] / (t == 1 ? 2 : 1);
      if (ratio > largest.first) largest = {ratio, t};
    }
    return largest.second;
  }

  // Whether the lists lead from the point to only a few others. `visitor` marks those it has met.
  [[nodiscard]] bool enclosed(int start, Array<int>& visitor) const {
    Array<int> met(1, start);
    visitor[start] = start;
    for (Index next = 0; next < met.size(); ++next) {
      for (const int j : table_.neighbors(met[next])) {
        if (std::exchange(visitor[j], start) != start) met.push_back(j);
      }
      if (met.size() > std::min(most_, tuning::largest_clump)) return false;
    }
    return true;
  }

  NeighborTable table_;
  int most_;
};

/// Whether most points are nearer to their clump's first than that is to the next clump's. Scan
/// lines are closed sets too, but no one point can stand for them.
inline bool compact(const Space& space, const Array<int>& clump_of, const Array<int>& firsts,
                    Run& run) {
  const Array<int> sample = Random(0).sample(space.size(), 24);
  Array<int> heads;
  for (const int i : sample) heads.push_back(firsts[clump_of[i]]);
  const NeighborTable nearest = space.nearest_among(firsts, heads, 2, unlimited, run);
  Index near_head = 0;
  for (Index s = 0; s < sample.size(); ++s) {
    near_head += space.distance(sample[s], heads[s]) < nearest.distances(s)[1] ? 1 : 0;
  }
  return 2 * near_head > sample.size();
}

/// The same for knots: closed sets, far tighter than usual, that lie among ordinary points. Even
/// one would be cut off from its surroundings and take a cluster. Empty if there is none.
inline std::vector<int> knots(const NeighborTable& table, int most_clusters, Run& run) {
  const auto n = static_cast<int>(table.size());
  const auto radius = [&](int i) { return table.distances(i)[table.count() - 1]; };
  Array<double> radii;
  for (const int i : Random(0).sample(n, 255)) radii.push_back(radius(i));
  const double usual = median_of(std::move(radii));
  const auto is_tight = [&](int i) { return tuning::knot_tightness * radius(i) < usual; };
  const Array<int> tight = indices_where(n, is_tight, run);
  if (tight.empty()) return {};

  DisjointSets sets(n);
  for (const int i : tight) {
    for (const int j : table.neighbors(i)) sets.unite(i, j);
  }
  Array<std::uint8_t> surrounded(n, 0);
  for (int i = 0; i < n; ++i) {
    if (is_tight(i) || radius(i) > tuning::clump_jump * usual) continue;
    for (const int j : table.neighbors(i)) surrounded[sets.find(j)] |= is_tight(j);
  }
  for (int i = 0; i < n; ++i) surrounded[sets.find(i)] &= is_tight(i);  // or it is not closed

  Array<int> clump_of(n);
  for (int i = 0; i < n; ++i) clump_of[i] = surrounded[sets.find(i)] != 0 ? sets.find(i) : i;
  const int left = renumber(clump_of, n);
  if (left == n || tuning::tiny_share * left <= most_clusters) return {};
  return {clump_of.begin(), clump_of.end()};
}

/// Each point's clump, numbered by first appearance; or nothing if there are none to merge.
template <class = void>
std::vector<int> near_copies(Geometry& geometry) {
  const Space& space = geometry.space();
  const auto most_in_clump = static_cast<int>(tuning::tiny_share * space.size() /
                                              std::min(space.size(), geometry.most_clusters));
  if (!space.measurable() || most_in_clump < 2) return {};
  const Clumps clumps(geometry.nearest(tuning::neighbors), most_in_clump);
  if (!clumps.common())
    return knots(geometry.nearest(tuning::scale_neighbors), geometry.most_clusters, geometry.run());

  const Array<int> clump_of = clumps.labels(geometry.run());
  Array<int> firsts;
  for (int i = 0; i < space.size(); ++i) {
    if (clump_of[i] == firsts.size()) firsts.push_back(i);
  }
  if (firsts.size() * most_in_clump < space.size() ||
      !compact(space, clump_of, firsts, geometry.run())) {
    return knots(geometry.nearest(tuning::scale_neighbors), geometry.most_clusters, geometry.run());
  }
  return {clump_of.begin(), clump_of.end()};
}

}  // namespace spectral::detail
