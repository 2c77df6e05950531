#pragma once

#include <bit>
#include <cstdint>

namespace spectral::detail {

/// A test of the bits, as -ffast-math lets the compiler fold `std::isfinite` to true.
inline bool is_finite(const double& value) {
  constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52U;
  auto bits = std::bit_cast<std::uint64_t>(value);
#if defined(__clang__) && __FINITE_MATH_ONLY__
  asm("" : "+r"(bits));  // or clang recognises the test, and folds it too
#endif
  return (bits & exponent) != exponent;
}

/// Whether the value is from `least` to `most`. NaN and infinity never are, under any flags.
inline bool is_within(const double& value, double least, double most) {
  return is_finite(value) && value >= least && value <= most;
}

}  // namespace spectral::detail
