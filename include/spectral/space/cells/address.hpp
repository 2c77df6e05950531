#pragma once

// Points of either scalar, so that the search in high dimension is compiled once for both.

#include "spectral/space/norms.hpp"
#include "spectral/space/points.hpp"

namespace spectral::detail {

/// Folds `term(j)` for j below `size` with `join`, from zero, in the same order on every call.
template <class Real, class Term, class Join = std::plus<>>
[[gnu::always_inline]] inline Real fold_over(Index size, const Term term, const Join join = {}) {
  std::array<Real, 16> even{};
  std::array<Real, 16> odd{};
  const auto add = [term, join](Real* sums, Index first) SPECTRAL_INLINE_LAMBDA {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep
#pragma GCC unroll 2
#endif
    for (Index c = 0; c < 16; ++c) sums[c] = join(sums[c], term(first + c));
  };
  Index j = 0;
  for (; j + 32 <= size; j += 32) {
    add(even.data(), j);
    add(odd.data(), j + 16);
  }
  if (j + 16 <= size) add(even.data(), std::exchange(j, j + 16));
  Real rest = 0;
  for (; j < size; ++j) rest = join(rest, term(j));
#pragma GCC unroll 2
  for (std::size_t c = 0; c < 16; ++c) even[c] = join(even[c], odd[c]);
#pragma GCC unroll 1
  for (std::size_t c = 0; c < 8; ++c) even[c] = join(even[c], even[c + 8]);
#pragma GCC unroll 1
  for (std::size_t c = 0; c < 4; ++c) even[c] = join(even[c], even[c + 4]);
  return join(rest, join(join(even[0], even[2]), join(even[1], even[3])));
}

/// Where a point's coordinates are. One of the two is set.
struct Address {
  Address() = default;
  Address(const float* values) : narrow(values) {}
  Address(const double* values) : wide(values) {}

  double operator[](Index j) const { return narrow != nullptr ? narrow[j] : wide[j]; }

  [[gnu::always_inline]] void fetch(Index size) const {
    narrow != nullptr ? prefetch(narrow, size) : prefetch(wide, size);
  }

  const float* narrow = nullptr;
  const double* wide = nullptr;
};

using Addresses = Span<const Address>;

/// Calls `use(i, coordinates)` for each of `points`, compiled for the widest vectors.
template <class Use>
void for_each_point(Addresses points, Index size, const Use& use) {
  with_widest_vectors([=](auto) {
    const Index ahead = size > 256 ? 2 : size > 64 ? 6 : 16;
    for (Index i = -std::min(ahead, points.size() - 1), next = 1; i < points.size(); ++i) {
      if (next < points.size()) points[next++].fetch(size);
      if (i >= 0) points[i].narrow != nullptr ? use(i, points[i].narrow) : use(i, points[i].wide);
    }
  });
}

/// From one point to `others` of the same scalar.
inline void squared_distances(Address from, Addresses others, Index size, double* out) {
  for_each_point(others, size, [=]<class Scalar>(Index i, const Scalar* b) SPECTRAL_INLINE_LAMBDA {
    const Scalar* a = std::get<const Scalar*>(std::pair(from.narrow, from.wide));
    out[i] = fold_over<double>(
        size, [=](Index j) { return EuclideanNorm::term(double{a[j]} - double{b[j]}); });
  });
}

inline double squared_distance(Address a, Address b, Index size) {
  double square = 0;
  squared_distances(a, {&b, 1}, size, &square);
  return square;
}

}  // namespace spectral::detail
