#pragma once

// Large memory: counted against the call's limit, left uninitialised, and in huge pages.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

#include "spectral/core/ledger.hpp"
#include "spectral/core/types.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace spectral::detail {

/// Touching fresh memory in 4 kB pages costs more than most passes over it.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE) && !defined(SPECTRAL_NO_MADVISE)
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

/// Memory that is worth counting carries its reservation in a header of this size.
inline constexpr std::size_t reservation_header = 32;
static_assert(sizeof(Reservation) <= reservation_header);

[[gnu::noinline]] inline void* take_bytes(std::size_t bytes) {
  if (bytes < Reservation::least) return ::operator new(bytes);
  Reservation held(static_cast<double>(bytes + reservation_header));
  void* header = ::operator new(bytes + reservation_header);
  prefer_huge_pages(header, bytes);
  ::new (header) Reservation(std::move(held));
  return static_cast<std::byte*>(header) + reservation_header;
}

[[gnu::noinline]] inline void free_bytes(void* data, std::size_t bytes) noexcept {
  if (bytes < Reservation::least) return ::operator delete(data);
  void* header = static_cast<std::byte*>(data) - reservation_header;
  const Reservation held = std::move(*static_cast<Reservation*>(header));
  std::destroy_at(static_cast<Reservation*>(header));
  ::operator delete(header);
}

/// Leaves numbers uninitialised, so that the threads that fill an array are first to touch it.
template <class T>
struct LeanAllocator {
  using value_type = T;

  LeanAllocator() = default;
  template <class U>
  LeanAllocator(const LeanAllocator<U>& /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
  T* allocate(std::size_t count) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    return static_cast<T*>(take_bytes(count * sizeof(T)));
  }
  void deallocate(T* data, std::size_t count) {
    free_bytes(static_cast<void*>(data), count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const LeanAllocator&) const = default;
};

/// A `RowMatrix` that counts against the call's limit. Moved into a plain one, it no longer does.
template <class Scalar>
class Block : Reservation, public RowMatrix<Scalar> {
  using Plain = RowMatrix<Scalar>;

 public:
  Block() = default;
  /// Uninitialised.
  Block(Index rows, Index cols) : Reservation(bytes(rows, cols)), Plain(rows, cols) {
    prefer_huge_pages(this->data(), static_cast<std::size_t>(this->size()) * sizeof(Scalar));
  }
  Block(Plain&& matrix)
      : Reservation(bytes(matrix.rows(), matrix.cols())), Plain(std::move(matrix)) {}
  template <class Derived>
  Block(const Eigen::MatrixBase<Derived>& matrix) : Block(matrix.rows(), matrix.cols()) {
    Plain::operator=(matrix);
  }
  Block(const Block&) = default;
  Block(Block&&) noexcept = default;
  Block& operator=(Block other) noexcept {
    swap(other);
    return *this;
  }

  void swap(Block& other) noexcept {
    std::swap<Reservation>(*this, other);
    Plain::swap(static_cast<Plain&>(other));
  }
  void resize(Index rows, Index cols) {
    if (rows == this->rows() && cols == this->cols()) return;
    *this = {};
    *this = Block(rows, cols);
  }

 private:
  static double bytes(Index rows, Index cols) {
    return static_cast<double>(rows) * static_cast<double>(cols) * sizeof(Scalar);
  }
};

/// An uninitialised matrix that may be large.
template <class Scalar>
Block<Scalar> allocate(Index rows, Index cols) {
  return {rows, cols};
}

}  // namespace spectral::detail
