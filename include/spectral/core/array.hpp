#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "spectral/core/types.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace spectral::detail {

/// Touching fresh memory in 4 kB pages costs more than most passes over it.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

/// Leaves numbers uninitialised, so that the threads that fill an array are first to touch it.
template <class T>
struct LeanAllocator {
  using value_type = T;

  LeanAllocator() = default;
  template <class U>
  LeanAllocator(const LeanAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    T* data = std::allocator<T>{}.allocate(count);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
    prefer_huge_pages(static_cast<void*>(data), count * sizeof(T));
    return data;
  }
  void deallocate(T* data, std::size_t count) { std::allocator<T>{}.deallocate(data, count); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const LeanAllocator&) const = default;
};

/// A `std::vector` with signed indices, whose numbers start uninitialised unless given a value.
template <class T>
class Array : std::vector<T, LeanAllocator<T>> {
  using Base = std::vector<T, LeanAllocator<T>>;

 public:
  Array() = default;
  explicit Array(Index size) : Base(static_cast<std::size_t>(size)) {}
  Array(Index size, const T& value) : Array(size) { std::fill(begin(), end(), value); }
  explicit Array(Span<const T> items) : Base(items.begin(), items.end()) {}

  using Base::back, Base::begin, Base::clear, Base::data, Base::empty, Base::end, Base::pop_back,
      Base::push_back;

  T& operator[](Index i) { return Base::operator[](static_cast<std::size_t>(i)); }
  const T& operator[](Index i) const { return Base::operator[](static_cast<std::size_t>(i)); }
  [[nodiscard]] Index size() const { return static_cast<Index>(Base::size()); }
  void resize(Index size) { Base::resize(static_cast<std::size_t>(size)); }
};

/// An uninitialised matrix that may be large.
template <class Scalar>
RowMatrix<Scalar> allocate(Index rows, Index cols) {
  RowMatrix<Scalar> matrix(rows, cols);
  prefer_huge_pages(matrix.data(), static_cast<std::size_t>(matrix.size()) * sizeof(Scalar));
  return matrix;
}

/// 0, 1, ..., count - 1.
inline Array<int> sequence(Index count) {
  Array<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// The middle value, or the upper of two. There must be at least one.
inline double median_of(Array<double> values) {
  const auto middle = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

constexpr Index divide_up(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
constexpr Index round_up(Index value, Index step) { return divide_up(value, step) * step; }

}  // namespace spectral::detail
