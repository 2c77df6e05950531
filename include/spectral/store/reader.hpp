#pragma once

#include <istream>
#include <string>
#include <vector>

#include "spectral/core/errors.hpp"
#include "spectral/store/format.hpp"

namespace spectral::detail::store {

/// Reads what `Writer` wrote, in the same order; after `finish` the stream stands just behind it.
/// Memory grows only as checked bytes arrive, whatever sizes they claim. Throws `FormatError`.
class Reader {
 public:
  Reader(std::istream& in, Kind kind) : in_(in), kind_(kind) {
    if (!in) refuse("the stream is not open, or has failed");
    for (const char expected : magic) {
      char found = 0;
      take(&found, 1);
      if (found != expected) {
        refuse("the stream was not saved by this library, or was not opened in binary mode");
      }
    }
    if (const std::string name = text(); name != kind.name) refuse("the stream holds a ", name);
    version_ = number<std::uint32_t>();
    require(version_ > 0, "its version is 0");
    if (version_ > kind.version) {
      refuse("it has format version ", version_, ", newer than version ", kind.version,
             " that this release reads");
    }
  }

  [[nodiscard]] std::uint32_t version() const { return version_; }

  template <Number T>
  T number() {
    T value{};
    get(&value, 1);
    return value;
  }

  /// `Items` has `resize` and `data`, as `std::vector` and `Array` do.
  template <class Items>
  Items list() {
    Items items;
    get_growing(count(), [&](Index size) {
      items.resize(static_cast<decltype(items.size())>(size));
      return items.data();
    });
    return items;
  }

  std::string text() { return list<std::string>(); }

  template <Number T>
  RowMatrix<T> matrix() {
    const Index rows = count();
    const Index cols = count();
    require(cols == 0 || rows <= most_items / cols, "a matrix is too large");
    RowMatrix<T> values(0, 1);
    get_growing(rows * cols, [&](Index size) {
      values.conservativeResize(size, 1);
      return values.data();
    });
    values.resize(rows, cols);  // keeps the numbers, as their count stays
    return values;
  }

  /// For what the fields must satisfy beyond their checksum.
  void require(bool holds, std::string_view otherwise) const {
    if (!holds) refuse("the stream is damaged: ", otherwise);
  }

  void finish() {
    require(used_ == std::ssize(block_) && !next_block(), "more follows its last field");
  }

 private:
  static constexpr Index most_items = std::numeric_limits<Index>::max() / 16;

  Index count() {
    const auto claimed = number<std::uint64_t>();
    require(claimed <= std::uint64_t{most_items}, "a size is too large");
    return static_cast<Index>(claimed);
  }

  template <class Resize>
  void get_growing(Index total, const Resize& resize) {
    for (Index done = 0; done < total;) {
      const Index size = std::min(total, std::max(2 * done, block_bytes));
      get(resize(size) + done, size - done);
      done = size;
    }
  }

  template <Number T>
  void get(T* values, Index size) {
    char* const bytes = reinterpret_cast<char*>(values);
    for (Index done = 0, total = size * Index{sizeof(T)}; done < total;) {
      require(used_ < std::ssize(block_) || next_block(), "a field reaches past its end");
      const Index part = std::min<Index>(total - done, std::ssize(block_) - used_);
      std::memcpy(bytes + done, block_.data() + used_, static_cast<std::size_t>(part));
      used_ += part;
      done += part;
    }
    if constexpr (std::endian::native == std::endian::big) {
      std::transform(values, values + size, values, little_endian<T>);
    }
  }

  // False for the empty block at the end.
  bool next_block() {
    const std::uint32_t size = take_word();
    require(take_word() == ~size && size <= block_bytes, "a block has a false size");
    block_.resize(size);
    take(block_.data(), size);
    crc_ = crc32(crc_, block_);
    require(take_word() == crc_, "its checksum does not match");
    used_ = 0;
    return size > 0;
  }

  std::uint32_t take_word() {
    std::array<char, 4> bytes{};
    take(bytes.data(), 4);
    return little_endian(std::bit_cast<std::uint32_t>(bytes));
  }

  // The buffer is asked directly, so that a stream set to throw still gives this error.
  void take(char* bytes, Index size) {
    const auto found = static_cast<Index>(in_.rdbuf()->sgetn(bytes, size));
    taken_ += found;
    if (found < size) refuse("the stream is truncated after ", taken_, " bytes");
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail<FormatError>("cannot load the ", kind_.name, ": ", parts...);
  }

  std::istream& in_;
  Kind kind_;
  std::uint32_t version_ = 0;
  std::string block_;
  Index used_ = 0;
  std::int64_t taken_ = 0;
  std::uint32_t crc_ = 0;
};

}  // namespace spectral::detail::store
