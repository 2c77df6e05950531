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
  // The last vector of `a` may overlap the one before it.
  const auto among = [&]<int Width>(VectorBytes<Width>, Index size) SPECTRAL_INLINE_LAMBDA {
    constexpr int width = Width / int{sizeof(int)};
    using Lane = Pack<unsigned, width>;
    for (Index first = 0; first < size; first += width) {
      const auto overlap = static_cast<int>(std::max<Index>(0, first + width - size));
      Lane own;
      std::memcpy(&own, &a[first - overlap], sizeof(own));
      Lane least = Lane{} + 1;
#pragma GCC unroll 16
      for (Index t = 0; t < size; ++t) {
        const Lane difference = own ^ static_cast<unsigned>(b[t]);
        least = difference < least ? difference : least;
      }
      std::array<int, std::size_t{width}> missing{};
      std::memcpy(missing.data(), &least, sizeof(least));
#pragma GCC unroll 1
      for (int c = 0; c < width; ++c) found += (1 - missing.data()[c]) & (c >= overlap ? 1 : 0);
    }
    return found;
  };
  if (a.size() == 2 * lanes) return among(VectorBytes<Bytes>{}, 2 * lanes);
  if (a.size() >= lanes) return among(VectorBytes<std::min(Bytes, 32)>{}, a.size());
#endif
  for (const int value : a) found += contains(b, value);
  return found;
}

}  // namespace spectral::detail
