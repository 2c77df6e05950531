#pragma once

#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// 1 if the list holds the value, and otherwise 0. It takes no branch, and is fastest at 16.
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

}  // namespace spectral::detail
