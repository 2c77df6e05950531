#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

namespace spectral::test {

/// SplitMix64. The standard distributions differ between libraries; these do not.
class Rng {
 public:
  explicit Rng(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = bits() + stream;
    state_ = bits();
  }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  double log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }
  bool chance(double probability) { return uniform() < probability; }

  /// Both ends are included.
  int between(int low, int high) { return low + static_cast<int>(uniform() * (high - low + 1)); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[between(0, static_cast<int>(choices.size()) - 1)];
  }

  std::vector<int> permutation(int size) {
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    for (int i = 1; i < size; ++i) std::swap(order[i], order[between(0, i)]);
    return order;
  }

 private:
  std::uint64_t state_;
};

}  // namespace spectral::test
