#pragma once

#include <memory>

#include "spectral/core/array.hpp"

namespace spectral::detail {

/// Uninitialised items from the start of a cache line on, so that no vector straddles two.
template <class T>
class Aligned {
 public:
  Aligned() = default;
  explicit Aligned(Index size) : storage_(size + divide_up(line, Index{sizeof(T)})) {
    void* start = storage_.data();
    std::size_t room = line + 1;
    items_ = static_cast<T*>(std::align(line, 1, start, room));
  }
  Aligned(Aligned&&) noexcept = default;
  Aligned& operator=(Aligned&&) noexcept = default;

  [[nodiscard]] T* data() const { return items_; }
  T& operator[](Index i) const { return items_[i]; }

 private:
  static constexpr Index line = 128;  // processors fetch them in pairs

  Array<T> storage_;
  T* items_ = nullptr;
};

}  // namespace spectral::detail
