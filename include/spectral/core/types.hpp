#pragma once

#if !defined(__cpp_exceptions) && !defined(_CPPUNWIND)
#error "spectral reports errors by exceptions; compile this file without -fno-exceptions"
#include <spectral needs exceptions>  // a missing header is the only error that stops a compiler
#endif

#include <Eigen/Core>
#include <type_traits>
#include <utility>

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

/// An undirected edge between two rows.
struct Edge {
  int from = 0;
  int to = 0;
};

}  // namespace spectral
