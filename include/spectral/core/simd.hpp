#pragma once

// Most programs are built for the oldest x86-64, whose vectors are a quarter as wide as today's.
// The few loops that decide the speed are therefore compiled for each width and chosen at run time.

#include <array>
#include <cstddef>
#include <type_traits>

#include "spectral/core/array.hpp"

#ifdef __GNUC__
#define SPECTRAL_INLINE_LAMBDA __attribute__((always_inline))
#else
#define SPECTRAL_INLINE_LAMBDA
#endif

namespace spectral::detail {

/// Matrices that vector loops run over have a multiple of this many columns.
inline constexpr Index lanes = 8;

/// Calls the independent `update(c)` for c below `width`, a multiple of `lanes`. The fixed inner
/// count lets compilers vectorise it at -O2 too.
template <class Update>
[[gnu::always_inline]] inline void for_columns(Index width, const Update& update) {
  for (Index first = 0; first < width; first += lanes) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
    for (Index c = 0; c < lanes; ++c) update(first + c);
  }
}

/// `sum` += `factor` * `term`, for a `width` that is a multiple of `lanes`.
template <class Real>
[[gnu::always_inline]] inline void add_scaled(Real* sum, Real factor, const Real* term,
                                              Index width) {
  for_columns(width, [=](Index c) SPECTRAL_INLINE_LAMBDA { sum[c] += factor * term[c]; });
}

/// Like `for_columns`, for any count.
template <class Update>
[[gnu::always_inline]] inline void for_each_index(Index count, const Update& update) {
  const Index whole = count / lanes * lanes;
  for_columns(whole, update);
  for (Index c = whole; c < count; ++c) update(c);
}

/// Eigen's order of summation follows the address, and so differs from run to run. This does not.
inline double sum_of(const double* values, Index count) {
  std::array<double, 4> sums{};
  Index i = 0;
  for (; i + 4 <= count; i += 4) {
    for (Index c = 0; c < 4; ++c) sums.data()[c] += values[i + c];
  }
  for (; i < count; ++i) sums[0] += values[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/// Asks for the start of an array that will be read soon.
template <class T>
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const T* data,
                                            [[maybe_unused]] Index count) {
#ifdef __GNUC__
  constexpr Index line = 64 / Index{sizeof(T)};
  constexpr Index most_lines = 64;  // the processor follows a longer run by itself
  for (Index i = 0; i < std::min(count, most_lines * line); i += line) {
    __builtin_prefetch(data + i);
  }
#endif
}

template <int Bytes>
using VectorBytes = std::integral_constant<int, Bytes>;

#ifdef __GNUC__
template <class T, int Count>
struct PackOf {
  using Type [[gnu::vector_size(Count * sizeof(T))]] = T;
};
#else
template <class T, int Count>
struct PackOf {
  struct Type : std::array<T, Count> {
    Type operator*(T factor) const {
      Type product = *this;
      for (T& lane : product) lane *= factor;
      return product;
    }
    Type operator-(Type other) const { return (other = other * T(-1)) += *this; }
    Type& operator+=(const Type& other) {
      for (std::size_t i = 0; i < Count; ++i) (*this)[i] += other[i];
      return *this;
    }
  };
};
#endif

/// `Count` numbers in a vector register, with `+=`, `-` and `* scalar`.
template <class T, int Count>
using Pack = typename PackOf<T, Count>::Type;

#if defined(__GNUC__) && defined(__x86_64__)

// Every feature that a path is compiled for is asked for: a virtual machine may hide any of them.
inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

inline bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
}

template <class Kernel>
[[gnu::target("avx512f,avx512dq,avx512vl,avx512bw,avx2,fma,bmi,bmi2"), gnu::flatten]]
void run_avx512(const Kernel kernel) {
  kernel(VectorBytes<64>{});
}

template <class Kernel>
[[gnu::target("avx2,fma,bmi,bmi2"), gnu::flatten]]
void run_avx2(const Kernel kernel) {
  kernel(VectorBytes<32>{});
}

/// Calls `kernel(VectorBytes<N>{})`, compiled for the widest vectors that this processor has.
/// What the kernel calls must be `gnu::always_inline` to be compiled so too.
template <class Kernel>
void with_widest_vectors(const Kernel& kernel) {
#if defined(__AVX512VL__)
  run_avx512(kernel);
#else
  if (has_avx512()) {
    run_avx512(kernel);
  } else if (has_avx2()) {
    run_avx2(kernel);
  } else {
    kernel(VectorBytes<16>{});
  }
#endif
}

#else

template <class Kernel>
void with_widest_vectors(const Kernel& kernel) {
  kernel(VectorBytes<16>{});
}

#endif

}  // namespace spectral::detail
