#pragma once

#include <cstdint>

#include "spectral/core/array.hpp"

namespace spectral::detail {

/// Spreads every input bit over the output (the finaliser of SplitMix64).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Free to seed, so each task has its own, and the same everywhere, unlike <random>'s
/// distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed, Index task = 0)
      : state_(scramble(scramble(seed) + static_cast<std::uint64_t>(task))) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15U); }
  /// In [0, 1).
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(bits() >> 11U)) * 0x1p-53;
  }
  Index below(Index bound) { return static_cast<Index>(uniform() * static_cast<double>(bound)); }

  /// Up to `count` different numbers below `bound`, ascending: one from each of equal stretches.
  Array<int> sample(Index bound, Index count) {
    Array<int> picks(std::min(count, bound));
    for (Index i = 0; i < picks.size(); ++i) {
      const Index first = i * bound / picks.size();
      picks[i] = static_cast<int>(first + below((i + 1) * bound / picks.size() - first));
    }
    return picks;
  }

 private:
  std::uint64_t state_;
};

}  // namespace spectral::detail
