#pragma once

#include <bit>

#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// The few smallest of many sums, found and sorted with vector instructions and few branches.
class Shortlist {
 public:
  /// The sums are read this many at a time.
  static constexpr Index block = 32;

  /// Lists the `sums` up to `guess`, doubling it up to `safe` until more than `wanted` are listed.
  /// Returns whether the `wanted` smallest are surely among them.
  bool choose(Span<const double> sums, Index wanted, double guess, double safe) {
    size_ = 0;
    with_widest_vectors([=, this](auto) {
      double bound = std::min(guess, safe);
      while (bound > 1e-280) {
        size_ = list(sums, bound);
        if (size_ > wanted && size_ <= most_listed) sort(sums.data(), size_, bound);
        if (size_ > wanted || bound == safe) break;
        bound = std::min(2 * bound, safe);
      }
    });
    // A sum at the very bound may tie with one that is not listed.
    return size_ > wanted && size_ <= most_listed &&
           sorted_.data()[wanted - 1] < (key_steps - 2) * most_listed;
  }

  [[nodiscard]] Index size() const { return size_; }

  /// Which sum has this rank, by its rounded value.
  [[nodiscard]] int operator[](Index rank) const {
    return listed_.data()[sorted_.data()[rank] & (most_listed - 1)];
  }

  /// Whether rounding cannot have changed the first `count` ranks.
  [[nodiscard]] bool is_settled(Index count) const {
    const int* key = sorted_.data();
    int closest = std::numeric_limits<int>::max();
    for (Index t = 0; t < count; ++t) closest = std::min(closest, key[t + 1] - key[t]);
    return closest >= 2 * most_listed;
  }

 private:
  static constexpr Index most_listed = 256;
  static constexpr Index key_steps = 1 << 22;

  [[gnu::always_inline]] Index list(Span<const double> sums, double bound) {
    Index count = 0;
    for (Index first = 0; first < sums.size() && count <= most_listed; first += 2 * block) {
      std::uint64_t inside = bits_where(&sums[first], bound);
      if (first + block < sums.size()) inside |= bits_where(&sums[first + block], bound) << block;
      for (; inside != 0; inside &= inside - 1) {
        listed_.data()[count++] = static_cast<int>(first) + std::countr_zero(inside);
      }
    }
    return count;
  }

  [[gnu::always_inline]] static std::uint64_t bits_where(const double* sums, double bound) {
    static constexpr auto bit = [] {
      std::array<std::uint64_t, block> bits{};
      for (std::size_t c = 0; c < block; ++c) bits[c] = std::uint64_t{1} << c;
      return bits;
    }();
    std::uint64_t inside = 0;
#pragma GCC unroll 1
    for (std::size_t c = 0; c < block; ++c) {
      inside |= bit[c] & (0 - std::uint64_t{sums[c] <= bound});
    }
    return inside;
  }

  // Sorts by counting the smaller keys. A key is the rounded distance above the place in the list.
  [[gnu::always_inline]] void sort(const double* sums, Index count, double bound) {
    std::array<int, most_listed + block> keys;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    int* key = keys.data();
    const double scale = key_steps / bound;
    for (int t = 0; t < count; ++t) {
      key[t] = static_cast<int>(sums[listed_.data()[t]] * scale) * int{most_listed} + t;
    }
    std::fill_n(key + count, block, std::numeric_limits<int>::max());
    for (Index first = 0; first < count; first += block) {
      std::array<int, block> ranks{};
      for (Index t = 0; t < count; ++t) {
#pragma GCC unroll 2
        for (Index c = 0; c < block; ++c) ranks.data()[c] += key[t] < key[first + c] ? 1 : 0;
      }
      for (Index c = 0; c < block; ++c) sorted_.data()[ranks.data()[c]] = key[first + c];
    }
  }

  std::array<int, most_listed + 2 * block> listed_{};
  std::array<int, most_listed + block> sorted_{};
  Index size_ = 0;
};

}  // namespace spectral::detail
