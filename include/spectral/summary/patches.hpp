#pragma once

// Cuts a pool into patches of nearby points, so that no point is compared with all the others.

#include "spectral/summary/divide.hpp"
#include "spectral/summary/nearest_means.hpp"

namespace spectral::detail {

/// Divides the points again and again. A patch has from `smallest` to `largest()` points, unless
/// the whole pool is smaller.
template <class Scalar>
class Patches {
 public:
  /// A group that fills a patch cannot show how far it lies from the rest. One of 32 never does.
  static constexpr Index smallest = 33;

  Patches(const Pool<Scalar>& pool, std::uint64_t seed, Run& run)
      : pool_(pool), seed_(seed), members_(sequence(pool.size())), sides_(pool.size()) {
    starts_.push_back(0);
    starts_.push_back(pool.size());
    for (Index before = 0; before < count();) {
      before = count();
      Array<Array<Index>> cuts(before);
      run.parallel_for(before, divide_up(before, 64), [&](Index begin, Index end) {
        for (Index patch = begin; patch < end; ++patch) cuts[patch] = cut(patch, run);
      });
      for (Index patch = 0; patch < before; ++patch) {
        for (const Index at : cuts[patch]) starts_.push_back(starts_[patch] + at);
      }
      std::sort(starts_.begin(), starts_.end());
    }
  }

  /// Cuts part more neighbours in high dimension, and a larger patch makes up for that.
  [[nodiscard]] Index largest() const { return is_wide() ? 256 : 3 * smallest; }
  [[nodiscard]] Index count() const { return starts_.size() - 1; }
  Span<const int> operator[](Index patch) const {
    return Span<const int>(members_).slice(starts_[patch], starts_[patch + 1]);
  }

 private:
  [[nodiscard]] bool is_wide() const { return pool_.columns > lanes; }

  // Reorders a patch into parts, and returns where the second and later ones start.
  Array<Index> cut(Index patch, Run& run) {
    const Span<int> members = Span<int>(members_).slice(starts_[patch], starts_[patch + 1]);
    if (members.size() <= largest()) return {};
    const Random random(seed_ + static_cast<std::uint64_t>(members.size()), starts_[patch]);
    Array<Index> cuts;
    if (is_wide() && members.size() > 4 * largest()) cuts = scatter(members, random, run);
    if (cuts.empty()) cuts.push_back(halve(members, random));
    return cuts;
  }

  // In high dimension, noise takes many rows across each plane, away from their cluster. Among
  // hundreds of means, the nearest is nearly always the right one. Gives up on a lopsided result.
  Array<Index> scatter(Span<int> members, Random random, Run& run) {
    constexpr Index most_means = 512;
    const Index means = std::min(most_means, 2 * members.size() / largest());
    const Groups parts(nearest_means(pool_, members, means, random, run), means);
    for (Index part = 0; part < means; ++part) {
      if (3 * parts[part].size() > 2 * members.size()) return {};
    }
    const Array<int> before(members);
    Array<Index> cuts;
    for (Index part = 0, at = 0, last = 0; part < means; ++part) {
      for (const int i : parts[part]) members[at++] = before[i];
      if (at - last >= smallest && members.size() - at >= smallest) cuts.push_back(last = at);
    }
    return cuts;
  }

  Index halve(Span<int> members, Random random) {
    Index low = 0;
    if (pool_.columns == 2) {
      low = part(members, std::integral_constant<Index, 2>{}, random);
    } else {
      with_widest_vectors([&](auto) { low = part(members, pool_.columns, random); });
    }
    const Index third = divide_up(members.size(), 3);
    const Index middle = std::clamp(low, third, members.size() - third);
    if (middle != low) {
      const Span<int> larger =
          middle < low ? members.slice(0, low) : members.slice(low, members.size());
      std::nth_element(larger.begin(), &members[middle], larger.end(),
                       [&](int a, int b) { return sides_[a] < sides_[b]; });
    }
    return middle;
  }

  // Moves the members on the negative side to the front, and counts them.
  template <class Columns>
  [[gnu::always_inline]] Index part(Span<int> members, Columns columns, Random random) {
    const Divide divide(pool_, columns, members, random);
    const Scalar* points = pool_.point(0);
    Index low = 0;
    for (Index at = 0; at < members.size(); ++at) {
      prefetch(points + members[std::min(at + 4, members.size() - 1)] * columns, columns);
      sides_[members[at]] = divide.side_of(points + members[at] * columns);
    }
    for (int& member : members) {
      // A swap that is always made costs less than a branch that cannot be predicted.
      const bool negative = sides_[member] < 0;
      std::swap(member, members[low]);
      low += negative ? 1 : 0;
    }
    return low;
  }

  const Pool<Scalar>& pool_;
  std::uint64_t seed_;
  Array<int> members_;
  Array<double> sides_;
  Array<Index> starts_;
};

}  // namespace spectral::detail
