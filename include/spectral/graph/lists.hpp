#pragma once

// Branch-free tests on short lists of distinct numbers, fastest at the default graph's 16.

#include <cstring>

#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// 1 if the list holds the value, and otherwise 0.
[[gnu::always_inline]] inline int contains(Span<const int> list, int value) {
  const auto among = [&](Index first, Index width) SPECTRAL_INLINE_LAMBDA {
    int found = 0;
#pragma GCC unroll 1
    for (Index c = 0; c < width; ++c) found |= list[first + c] == value ? 1 : 0;
    return found;
  };
  if (list.size() == 2 * lanes) return among(0, 2 * lanes);
  if (list.size() < lanes) return among(0, list.size());
  int found = among(list.size() - lanes, lanes);
  for (Index first = 0; first + lanes < list.size(); first += lanes) found |= among(first, lanes);
  return found;
}

/// How many numbers are in both of two lists of one length.
template <int Bytes>
[[gnu::always_inline]] inline int count_common(Span<const int> a, Span<const int> b,
                                               VectorBytes<Bytes> /*width*/) {
  int found = 0;
#ifdef __GNUC__
  if (a.size() == 2 * lanes) {
    constexpr int width = Bytes / int{sizeof(int)};
    using Lane = Pack<unsigned, width>;
    std::array<unsigned, 2 * lanes> missing{};
    for (Index first = 0; first < 2 * lanes; first += width) {
      Lane own;
      std::memcpy(&own, &a[first], sizeof(own));
      Lane least = Lane{} + 1;
#pragma GCC unroll 16
      for (Index t = 0; t < 2 * lanes; ++t) {
        const Lane difference = own ^ static_cast<unsigned>(b[t]);
        least = difference < least ? difference : least;
      }
      std::memcpy(missing.data() + first, &least, sizeof(least));
    }
#pragma GCC unroll 1
    for (const unsigned miss : missing) found += static_cast<int>(1 - miss);
    return found;
  }
#endif
  for (const int value : a) found += contains(b, value);
  return found;
}

}  // namespace spectral::detail
