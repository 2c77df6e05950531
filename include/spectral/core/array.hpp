#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace spectral {

using Index = Eigen::Index;

template <class Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

template <class Scalar>
using RowMatrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A view of contiguous items, indexed by signed integers as Eigen's vectors are.
template <class T>
class Span {
 public:
  Span() = default;
  Span(T* data, Index size) : data_(data), size_(size) {}
  template <class Items>
    requires std::is_convertible_v<decltype(std::declval<Items&>().data()), T*>
  Span(Items&& items)  // NOLINT(bugprone-forwarding-reference-overload)
      : Span(items.data(), static_cast<Index>(items.size())) {}

  T& operator[](Index i) const { return data_[i]; }
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Span slice(Index first, Index last) const { return {data_ + first, last - first}; }

 private:
  T* data_ = nullptr;
  Index size_ = 0;
};

namespace detail {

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

/// The items 0, 1, ... gathered by their group, in ascending order within each.
class Groups {
 public:
  Groups() = default;
  Groups(Span<const int> group_of, Index count) : starts_(count + 2, 0), items_(group_of.size()) {
    for (const int group : group_of) ++starts_[group + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (int i = 0; i < group_of.size(); ++i) items_[starts_[group_of[i] + 1]++] = i;
    starts_.pop_back();
  }

  [[nodiscard]] int size() const { return static_cast<int>(starts_.size() - 1); }
  Span<const int> operator[](Index group) const {
    return Span<const int>(items_).slice(starts_[group], starts_[group + 1]);
  }

 private:
  Array<int> starts_ = Array<int>(1, 0);
  Array<int> items_;
};

/// For each group below `bound`, its number in order of first appearance; -1 if it never appears.
inline Array<int> renumbering(Span<const int> group_of, Index bound) {
  Array<int> number(bound, -1);
  int count = 0;
  for (Index i = 0; i < group_of.size() && count < bound; ++i) {
    if (number[group_of[i]] < 0) number[group_of[i]] = count++;
  }
  return number;
}

/// Renumbers groups by first appearance, closing any holes, and returns how many there are.
inline int renumber(Span<int> group_of, Index bound) {
  const Array<int> number = renumbering(group_of, bound);
  for (int& group : group_of) group = number[group];
  return 1 + *std::max_element(number.begin(), number.end());
}

}  // namespace detail
}  // namespace spectral
