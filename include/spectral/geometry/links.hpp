#pragma once

#include <algorithm>
#include <tuple>

#include "spectral/core/components.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

struct Link {
  double length;
  int from;
  int to;

  bool operator<(const Link& other) const {
    return std::tie(length, from, to) < std::tie(other.length, other.from, other.to);
  }
};

/// The points near point i.
using NearbyPoints = Callback<Span<const int>(int i)>;

/// Moves each end of a link along neighbour lists, within its own set, while that shortens it.
inline Link shortened(Link link, const Space& space, NearbyPoints around,
                      const Array<int>& set_of) {
  Array<double> lengths;
  const int origin = set_of[link.from];
  for (int stuck = 0; stuck < 2; std::swap(link.from, link.to)) {
    const Span<const int> options = around(link.from);
    lengths.resize(options.size());
    space.distances(link.to, options, lengths.data());
    ++stuck;
    for (Index t = 0; t < options.size(); ++t) {
      if (lengths[t] >= link.length || set_of[options[t]] != set_of[link.from]) continue;
      link = {lengths[t], options[t], link.to};
      stuck = 0;
    }
  }
  if (set_of[link.from] != origin) std::swap(link.from, link.to);
  return link;
}

/// Short links that join all `sets` into one: nearly a minimum spanning tree over them, at a small
/// part of the cost. A few scouts from each set look for another set in a sample of the points.
/// Each round's sample is thinner, so that the scouts of larger sets see beyond their own.
inline Array<Link> joining_links(const Space& space, NearbyPoints around, DisjointSets& sets,
                                 Run& run) {
  constexpr Index scouts_per_set = 4;
  constexpr int sight = 8;
  Array<Link> tree;
  for (Index stride = 1 + space.size() / 16384; sets.count() > 1; stride *= 4) {
    const Array<int> set_of = sets.labels();
    const Groups members(set_of, sets.count());
    Array<int> scouts;
    Array<int> sample;
    for (int set = 0; set < members.size(); ++set) {
      const Span<const int> points = members[set];
      for (Index at = 0; at < points.size(); at += stride) sample.push_back(points[at]);
      if (points.size() > 2 * Index{sight} * stride) continue;
      for (Index at = 0; at < points.size(); at += divide_up(points.size(), scouts_per_set)) {
        scouts.push_back(points[at]);
      }
    }
    if (scouts.empty()) continue;
    const NeighborTable seen = space.nearest_among(sample, scouts, 2 * sight + 2, unlimited, run);
    Array<Link> found(scouts.size(), {unlimited, 0, 0});
    run.parallel_for(scouts.size(), 16, [&](Index begin, Index end) {
      for (Index s = begin; s < end; ++s) {
        const Span<const int> nearby = seen.neighbors(s);
        const int* foreign = std::find_if(nearby.begin(), nearby.end(), [&](int j) {
          return j >= 0 && set_of[j] != set_of[scouts[s]];
        });
        if (foreign != nearby.end()) {
          found[s] = shortened({seen.distances(s)[foreign - nearby.begin()], scouts[s], *foreign},
                               space, around, set_of);
        }
      }
    });
    // Only a set's shortest link surely belongs to the tree.
    std::sort(found.begin(), found.end());
    Array<std::uint8_t> served(members.size(), 0);
    for (const Link& link : found) {
      const bool first =
          link.length < unlimited && std::exchange(served[set_of[link.from]], 1) == 0;
      if (first && sets.unite(link.from, link.to)) tree.push_back(link);
    }
  }
  return tree;
}

/// The sets of points that the table's edges of at most this length connect.
inline DisjointSets connected_sets(const NeighborTable& table, double longest, Run& run) {
  const auto edges_of = [&](int i, const auto& add) {
    for (int t = 0; t < table.count() && (longest == unlimited || table.distances(i)[t] <= longest);
         ++t) {
      add(table.neighbors(i)[t]);
    }
  };
  return {static_cast<int>(table.size()), edges_of, run};
}

}  // namespace spectral::detail
