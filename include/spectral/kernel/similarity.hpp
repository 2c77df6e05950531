#pragma once

#include <bit>
#include <functional>

#include "spectral/core/simd.hpp"
#include "spectral/space/geometry.hpp"

namespace spectral {

/// A kernel that is bound to the points of one fit.
struct Similarity {
  /// Turns the distances from point i to `others` into weights, in place. It must give (i, j) and
  /// (j, i) the same weight, and is called from several threads.
  std::function<void(int i, Span<const int> others, double* values)> weigh{};
  /// Beyond this distance, weights are below rounding beside those of near points.
  double reach = detail::unlimited;
};

namespace detail {

/// The exponent at which a weight falls below rounding: -log(2^-53).
inline constexpr double negligible_exponent = 36.8;

/// Replaces each x >= 0 by exp(-x). Unlike `std::exp` it vectorises, and unlike Eigen's it gives a
/// value the same bits at any place in the array, which keeps a graph exactly symmetric.
inline void decay(double* values, Index count) {
  with_widest_vectors([&](auto) {
    for (Index first = 0; first < count; first += lanes) {
      std::array<double, lanes> pack{};
      double* x = pack.data();
      const Index used = std::min(lanes, count - first);
      for (Index c = 0; c < lanes; ++c) x[c] = values[first + std::min(c, used - 1)] < 708 ? values[first + std::min(c, used - 1)] : 709.1;
#pragma GCC unroll 1
      for (Index c = 0; c < lanes; ++c) {
        // -x = n log 2 + r with |r| < 0.35. Adding 1.5 * 2^52 rounds n into the lowest bits.
        const double rounded = 0x1.8p52 - x[c] * 0x1.71547652b82fep0;
        const auto power = std::bit_cast<std::uint64_t>(rounded) + 1023;
        const double n = static_cast<std::int32_t>(power) - 1023;
        const double r = (-x[c] - n * 0x1.62e42fee00000p-1) - n * 0x1.a39ef35793c76p-33;
        double series = 1;
#pragma GCC unroll 13
        for (int term = 13; term > 0; --term) series = 1 + series * (r * (1.0 / term));
        x[c] = series * std::bit_cast<double>(power << 52U);
      }
      for (Index c = 0; c < lanes; ++c) values[first + std::min(c, used - 1)] = x[std::min(c, used - 1)];
    }
  });
}

}  // namespace detail
}  // namespace spectral
