#pragma once

#include <ostream>
#include <string>

#include "spectral/core/errors.hpp"
#include "spectral/store/format.hpp"

namespace spectral::detail::store {

/// Writes fields in order; `finish` ends them. Throws `std::runtime_error` if the stream fails.
class Writer {
 public:
  Writer(std::ostream& out, Kind kind) : out_(out), kind_(kind) {
    emit(magic.data(), static_cast<Index>(magic.size()));
    text(kind.name);
    number(kind.version);
  }

  template <Number T>
  void number(T value) {
    put(&value, 1);
  }

  /// The count as u64, then the items of anything with `data()` and `size()`.
  template <class Items>
  void list(const Items& items) {
    number(static_cast<std::uint64_t>(items.size()));
    put(items.data(), static_cast<Index>(items.size()));
  }

  void text(std::string_view characters) { list(characters); }

  /// Rows and columns as u64, then the rows, which start `row_step` numbers apart.
  template <Number T>
  void matrix(const T* data, Index rows, Index cols, Index row_step) {
    number(static_cast<std::uint64_t>(rows));
    number(static_cast<std::uint64_t>(cols));
    for (Index i = 0; i < rows; ++i) put(data + i * row_step, cols);
  }

  template <Number T>
  void matrix(const RowMatrix<T>& values) {
    matrix(values.data(), values.rows(), values.cols(), values.cols());
  }

  void finish() {
    if (!block_.empty()) end_block();
    end_block();
    out_.flush();
    check();
  }

 private:
  template <Number T>
  void put(const T* values, Index count) {
    if constexpr (std::endian::native == std::endian::little) {
      append(values, count * Index{sizeof(T)});
    } else {
      for (Index i = 0; i < count; ++i) {
        const T value = little_endian(values[i]);
        append(&value, sizeof(T));
      }
    }
  }

  void append(const void* data, Index size) {
    for (Index done = 0; done < size;) {
      const Index part = std::min<Index>(size - done, block_bytes - std::ssize(block_));
      block_.append(static_cast<const char*>(data) + done, static_cast<std::size_t>(part));
      done += part;
      if (std::ssize(block_) == block_bytes) end_block();
    }
  }

  void end_block() {
    const auto size = static_cast<std::uint32_t>(block_.size());
    crc_ = crc32(crc_, block_);
    emit_word(size);
    emit_word(~size);
    emit(block_.data(), size);
    emit_word(crc_);
    block_.clear();
  }

  void emit_word(std::uint32_t word) {
    emit(std::bit_cast<std::array<char, 4>>(little_endian(word)).data(), 4);
  }

  void emit(const char* bytes, Index size) {
    out_.write(bytes, size);
    check();
  }

  void check() const {
    if (!out_) fail<std::runtime_error>("cannot save the ", kind_.name, ": the stream failed");
  }

  std::ostream& out_;
  Kind kind_;
  std::string block_;
  std::uint32_t crc_ = 0;
};

}  // namespace spectral::detail::store
