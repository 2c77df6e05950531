#pragma once

// The container that saved models and summaries share. All numbers are little-endian.
//
//   magic     8 bytes: 89 53 50 45 43 0d 0a 1a
//   blocks    u32 size, u32 ~size, `size` bytes, u32 CRC-32 of the bytes of all blocks so far
//
// A block holds up to 65,536 bytes, and an empty one ends the stream. Joined, the blocks' bytes are
// the kind as text, its version as u32, and its fields. A block is checked before any of it is
// used, so neither side needs to seek or to hold a second copy.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "spectral/core/types.hpp"

namespace spectral {

/// A stream is truncated, damaged, too new, or holds something else than was asked for.
struct FormatError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

namespace detail::store {

/// What a stream holds, and the newest layout of its fields that this release knows.
struct Kind {
  std::string_view name;
  std::uint32_t version = 1;
};

/// As in PNG, a transfer in text mode spoils it.
inline constexpr std::string_view magic = "\x89SPEC\r\n\x1a";
inline constexpr Index block_bytes = 1 << 16;

/// Use types of a fixed width, such as `std::int32_t`.
template <class T>
concept Number = (std::is_integral_v<T> && !std::is_same_v<T, bool>) ||
                 (std::is_floating_point_v<T> && std::numeric_limits<T>::is_iec559);

/// Turns the host's byte order into the stream's, and back.
template <Number T>
T little_endian(T value) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if constexpr (std::endian::native == std::endian::big) std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<T>(bytes);
}

/// Row s tells what a byte adds to the remainder when s more bytes follow it.
inline const auto& crc_tables() {
  static const auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> rows{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t crc = byte;
      for (auto& row : rows) {
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0xedb88320U);
        row[byte] = crc;
      }
    }
    return rows;
  }();
  return tables;
}

/// Continues the CRC-32 of zlib and PNG, which starts at 0.
inline std::uint32_t crc32(std::uint32_t crc, Span<const char> bytes) {
  const auto& tables = crc_tables();
  crc = ~crc;
  Index at = 0;
  for (; at + 8 <= bytes.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], 8);
    word = little_endian(word) ^ crc;
    crc = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) crc ^= tables[7 - i][(word >> (8 * i)) & 0xffU];
  }
  for (; at < bytes.size(); ++at) {
    crc = (crc >> 8U) ^ tables[0][(crc ^ static_cast<unsigned char>(bytes[at])) & 0xffU];
  }
  return ~crc;
}

}  // namespace detail::store
}  // namespace spectral
