#pragma once

// Cuts a pool into patches of nearby points, so that no point is compared with all the others.

#include <algorithm>

#include "spectral/core/random.hpp"
#include "spectral/core/run.hpp"
#include "spectral/core/simd.hpp"
#include "spectral/summary/pool.hpp"

namespace spectral::detail {

/// The hyperplane midway between the two means of some points. `Columns` is `Index` or a constant.
template <class Scalar, class Columns>
class Divide {
 public:
  /// Takes a few steps of 2-means on a few of the `members`.
  [[gnu::always_inline]] Divide(const Pool<Scalar>& pool, Columns columns, Span<const int> members,
                                Random random)
      : columns_(columns), plane_(2 * columns) {
    constexpr int steps = 2;
    constexpr Index points_per_column = 8;
    Array<int> sample = random.sample(
        members.size(), std::min(members.size() / 4, points_per_column * (columns + 1)));
    for (int& pick : sample) pick = members[pick];
    Array<double> sums(2 * columns);
    std::copy_n(pool.point(sample[0]), Index{columns}, &sums[0]);
    std::copy_n(pool.point(sample.back()), Index{columns}, &sums[columns]);
    place(sums, 1, 1);
    for (int step = 0; step < steps; ++step) {
      std::fill(sums.begin(), sums.end(), 0.0);
      Index high = 0;
      for (const int i : sample) {
        const Scalar* point = pool.point(i);
        const Index side = side_of(point) < 0 ? 0 : 1;
        double* sum = &sums[side * columns];
        for_each_index(columns, [=](Index j) { sum[j] += double{point[j]}; });
        high += side;
      }
      if (high > 0 && high < sample.size()) place(sums, sample.size() - high, high);
    }
  }

  [[gnu::always_inline]] double side_of(const Scalar* point) const {
    const double* middle = plane_.data();
    const double* normal = middle + columns_;
    const auto term = [=](Index j) { return (double{point[j]} - middle[j]) * normal[j]; };
    const Index whole = columns_ / lanes * lanes;
    double sum = 0;
    if (whole > 0) {
      std::array<double, lanes> sums{};
      for (Index first = 0; first < whole; first += lanes) {
        for_columns(lanes, [&](Index c) { sums.data()[c] += term(first + c); });
      }
      sum = std::accumulate(sums.begin(), sums.end(), 0.0);
    }
    for (Index j = whole; j < columns_; ++j) sum += term(j);
    return sum;
  }

 private:
  [[gnu::always_inline]] void place(const Array<double>& sums, Index lows, Index highs) {
    double longest = 1e-300;
    for (Index j = 0; j < columns_; ++j) {
      const double low = sums[j] * (1 / static_cast<double>(lows));
      const double high = sums[columns_ + j] * (1 / static_cast<double>(highs));
      plane_[j] = (low + high) / 2;
      plane_[columns_ + j] = high - low;
      longest = std::max(longest, std::abs(high - low));
    }
    for (Index j = 0; j < columns_; ++j) plane_[columns_ + j] *= 1 / longest;
  }

  Columns columns_;
  Array<double> plane_;  // a point of it, then a normal too short to overflow
};

/// Divides the points again and again. A patch has from a third of `largest` points to all of that,
/// unless the whole pool is smaller.
template <class Scalar>
class Patches {
 public:
  Patches(const Pool<Scalar>& pool, Index largest, std::uint64_t seed, Run& run)
      : pool_(pool), seed_(seed), members_(sequence(pool.size())), sides_(pool.size()) {
    starts_.push_back(0);
    starts_.push_back(pool.size());
    for (Index before = 0; before < count();) {
      before = count();
      Array<Index> middles(before, 0);
      run.parallel_for(before, divide_up(before, 64), [&](Index begin, Index end) {
        for (Index patch = begin; patch < end; ++patch) {
          if ((*this)[patch].size() > largest) middles[patch] = halve(patch);
        }
      });
      for (const Index middle : middles) {
        if (middle > 0) starts_.push_back(middle);
      }
      std::sort(starts_.begin(), starts_.end());
    }
  }

  [[nodiscard]] Index count() const { return starts_.size() - 1; }
  Span<const int> operator[](Index patch) const {
    return Span<const int>(members_).slice(starts_[patch], starts_[patch + 1]);
  }

 private:
  // Returns where the second part starts.
  Index halve(Index patch) {
    const Span<int> members = Span<int>(members_).slice(starts_[patch], starts_[patch + 1]);
    const Random random(seed_ + static_cast<std::uint64_t>(members.size()), starts_[patch]);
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
    return starts_[patch] + middle;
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
