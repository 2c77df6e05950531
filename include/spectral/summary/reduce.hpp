#pragma once

// Shrinks a pool by its cheapest merges, within two limits that keep density and coverage.

#include <cmath>

#include "spectral/core/groups.hpp"
#include "spectral/summary/fates.hpp"
#include "spectral/summary/patches.hpp"

namespace spectral::detail {

/// Density: no merge gives more than this many times the average weight. Least squares alone would
/// leave a tight cluster one point, however many rows it has.
inline constexpr double heaviest_multiple = 4;

/// Coverage: one place in this many goes to undo the merges that lose most of it. Least squares
/// alone would feed a rare group to heavy neighbours, row by row.
inline constexpr Index places_per_spared = 64;

/// A power of two that brings the largest coordinate to about 2^250: squares then stay in range.
template <class Scalar>
double scale_of(const Pool<Scalar>& pool) {
  if constexpr (std::is_same_v<Scalar, float>) return 1;
  double largest = 1e-225;
  for (Index at = 0; at < pool.size() * pool.columns; ++at) {
    largest = std::max<double>(largest, std::abs(pool.coordinates[at]));
  }
  return std::ldexp(1.0, 250 - std::ilogb(largest));
}

template <class Scalar>
Array<Fate> fates_of(const Pool<Scalar>& pool, Index target, double scale, Run& run) {
  const double average = sum_of(pool.weights.data(), pool.size()) / static_cast<double>(target);
  // The weight differs from one reduction to the next, and with it the borders of the patches.
  const Patches patches(pool, run.options().seed ^ std::bit_cast<std::uint64_t>(average), run);
  const double lightest = *std::min_element(pool.weights.begin(), pool.weights.end());
  Array<Fate> fates(pool.size(), Fate{});
  run.parallel_for(patches.count(), 16, [&](Index begin, Index end) {
    Ward ward(std::min(patches.largest(), pool.size()), pool.columns);
    for (Index patch = begin; patch < end; ++patch) {
      const Span<const int> members = patches[patch];
      ward.resize(members.size());
      for (Index at = 0; at < members.size(); ++at) {
        const Scalar* from = pool.point(members[at]);
        double* to = ward.point(at);
        for_each_index(pool.columns, [=](Index j) { to[j] = scale * double{from[j]}; });
        ward.weight(at) = pool.weights[members[at]] / average;
      }
      judge(ward.agglomerate(heaviest_multiple), members, lightest / average, fates);
    }
  });
  return fates;
}

/// The `count` items, at least one, of least `key`; of equal ones the first.
template <class Key>
Array<int> least_by(const Array<int>& items, Index count, const Key& key) {
  Array<double> keys(items.size());
  std::transform(items.begin(), items.end(), keys.begin(), key);
  std::nth_element(keys.begin(), keys.begin() + count - 1, keys.end());
  const double bar = keys[count - 1];
  Index ties = std::count(keys.begin(), keys.begin() + count, bar);
  Array<int> least;
  for (const int item : items) {
    if (key(item) < bar || (key(item) == bar && ties-- > 0)) least.push_back(item);
  }
  return least;
}

/// Each point's group among `target`, numbered by first appearance.
inline Array<int> groups_of(const Array<Fate>& fates, Index target) {
  const Index merges = fates.size() - target;
  const Array<int> cheap = least_by(sequence(fates.size()), merges + target / places_per_spared,
                                    [&](int i) { return fates[i].price; });
  const Array<int> merged = least_by(cheap, merges, [&](int i) { return fates[i].loss; });
  Array<int> group_of = sequence(fates.size());
  for (const int i : merged) group_of[i] = fates[i].into;
  for (const int i : merged) {
    while (group_of[i] != group_of[group_of[i]]) group_of[i] = group_of[group_of[i]];
  }
  renumber(group_of, fates.size());
  return group_of;
}

/// Sets point `at` of `reduced` to stand for the `members` of `pool`. The mean is taken of offsets
/// from the first, so that copies give their very point. `sums` has room for two points.
template <class Scalar>
void combine(const Pool<Scalar>& pool, Span<const int> members, double scale, Span<double> sums,
             Pool<Scalar>& reduced, Index at) {
  const Index columns = pool.columns;
  const Scalar* first = pool.point(members[0]);
  double* offsets = sums.data();
  double* spreads = offsets + columns;
  std::fill(sums.begin(), sums.end(), 0.0);
  double total = 0;
  double squares = 0;
  for (const int i : members) {
    const double weight = pool.weights[i];
    const Scalar* point = pool.point(i);
    for_each_index(i == members[0] ? 0 : columns, [=](Index j) {
      const double step = scale * (double{point[j]} - double{first[j]});
      offsets[j] += weight * step;
      spreads[j] += weight * step * step;
    });
    total += weight;
    squares += weight * (scale * pool.radii[i]) * (scale * pool.radii[i]);
  }
  Scalar* mean = reduced.point(at);
  for_each_index(columns, [=, share = 1 / total, unit = 1 / scale](Index j) {
    mean[j] = static_cast<Scalar>(double{first[j]} + offsets[j] * share * unit);
    spreads[j] -= offsets[j] * (offsets[j] * share);
  });
  reduced.weights[at] = total;
  reduced.radii[at] = std::sqrt(std::max(squares + sum_of(spreads, columns), 0.0) / total) / scale;
}

/// Exactly `target` points, from more than that but at most three times as many.
///
/// The merges suffice: a patch ends with at most one group under half the heaviest weight, which
/// leaves fewer than `target` / 2 groups and one for each patch.
template <class Scalar>
Pool<Scalar> reduced(const Pool<Scalar>& pool, Index target, Run& run) {
  const double scale = scale_of(pool);
  const Groups groups(groups_of(fates_of(pool, target, scale, run), target), target);
  Pool<Scalar> fewer{pool.columns};
  fewer.resize(target);
  run.parallel_for(target, 1024, [&](Index begin, Index end) {
    Array<double> sums(2 * pool.columns);
    for (Index at = begin; at < end; ++at) combine(pool, groups[at], scale, sums, fewer, at);
  });
  return fewer;
}

}  // namespace spectral::detail
