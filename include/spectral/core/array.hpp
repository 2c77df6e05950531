#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "spectral/core/allocate.hpp"

namespace spectral::detail {

/// A `std::vector` with signed indices, whose numbers start uninitialised unless given a value.
/// It counts against the memory limit of the call that allocates it.
template <class T>
class Array : std::vector<T, LeanAllocator<T>> {
  using Base = std::vector<T, LeanAllocator<T>>;

 public:
  Array() = default;
  explicit Array(Index size) : Base(static_cast<std::size_t>(size)) {}
  Array(Index size, const T& value) : Array(size) { std::fill(begin(), end(), value); }
  explicit Array(Span<const T> items) : Base(items.begin(), items.end()) {}

  using Base::back, Base::begin, Base::clear, Base::data, Base::empty, Base::end, Base::pop_back,
      Base::push_back, Base::emplace_back, Base::erase, Base::front, Base::insert,
      Base::shrink_to_fit;

  T& operator[](Index i) { return Base::operator[](static_cast<std::size_t>(i)); }
  const T& operator[](Index i) const { return Base::operator[](static_cast<std::size_t>(i)); }
  [[nodiscard]] Index size() const { return static_cast<Index>(Base::size()); }
  void reserve(Index size) { Base::reserve(static_cast<std::size_t>(size)); }
  void resize(Index size) { Base::resize(static_cast<std::size_t>(size)); }
};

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
