#pragma once

#include <bit>
#include <cstdint>

namespace spectral::detail {

/// A test of the bits, as -ffast-math lets the compiler fold `std::isfinite` to true.
inline bool is_finite(double value) {
  constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52U;
  return (std::bit_cast<std::uint64_t>(value) & exponent) != exponent;
}

}  // namespace spectral::detail
