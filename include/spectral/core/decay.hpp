#pragma once

#include <bit>
#include <cmath>

#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// The exponent at which a weight falls below rounding: -log(2^-53).
inline constexpr double negligible_exponent = 36.8;

inline constexpr auto inverse_factorials = [] {
  std::array<double, 14> terms{1};
  for (std::size_t n = 1; n < terms.size(); ++n) terms[n] = terms[n - 1] / static_cast<double>(n);
  return terms;
}();

/// Replaces each x >= 0 by exp(-x), or by 0 below 1e-300, so that no later product is denormal.
/// Unlike `std::exp` it vectorises, and unlike Eigen's it gives a value the same bits at any place
/// in the array, which keeps a graph exactly symmetric.
inline void decay(double* values, Index count) {
  with_widest_vectors([=](auto) {
    for (Index first = 0; first < count; first += 2 * lanes) {
      std::array<double, 2 * lanes> tail{};
      const Index used = std::min(2 * lanes, count - first);
      double* x = used == 2 * lanes ? values + first : tail.data();
      for (Index c = 0; c < used && x == tail.data(); ++c) x[c] = values[first + c];
#pragma GCC unroll 2
      for (Index c = 0; c < 2 * lanes; ++c) {
        // Non-negative doubles sort as their bits do, and a mask vectorises where a branch would
        // not.
        constexpr auto last = std::bit_cast<std::uint64_t>(691.0);
        const auto bits = std::bit_cast<std::uint64_t>(std::abs(x[c]));
        const std::uint64_t in_range = 0 - ((bits - last) >> 63U);
        const auto capped = std::bit_cast<double>(bits & in_range);
        // -x = n log 2 + r with |r| < 0.35. Adding 1.5 * 2^52 rounds n into the lowest bits.
        const auto power =
            std::bit_cast<std::uint64_t>(0x1.8p52 - capped * 0x1.71547652b82fep0) + 1023;
        const double n = static_cast<std::int32_t>(power) - 1023;
        const double r = (-capped - n * 0x1.62e42fee00000p-1) - n * 0x1.a39ef35793c76p-33;
        double series = inverse_factorials.back();
#pragma GCC unroll 16
        for (std::size_t term = inverse_factorials.size() - 1; term > 0; --term) {
          series = series * r + inverse_factorials[term - 1];
        }
        x[c] = series * std::bit_cast<double>((power << 52U) & in_range);
      }
      for (Index c = 0; c < used && x == tail.data(); ++c) values[first + c] = x[c];
    }
  });
}

}  // namespace spectral::detail
