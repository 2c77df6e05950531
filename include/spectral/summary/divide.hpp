#pragma once

#include <algorithm>

#include "spectral/core/random.hpp"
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

}  // namespace spectral::detail
