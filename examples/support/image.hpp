#pragma once

#include <cstdint>
#include <string>

#include "support/read/source.hpp"
#include "support/table.hpp"

namespace examples {

struct Image {
  int width = 0;
  int height = 0;
  /// Row x + width * y holds the red, green and blue of pixel (x, y).
  Table<std::uint8_t> pixels{
      .rows = static_cast<std::size_t>(width) * static_cast<std::size_t>(height), .columns = 3};
};

/// Decodes a PNG or a JPEG, or throws std::runtime_error.
Image decode_image(const Source& source);

std::string encode_png(const Image& image);

}  // namespace examples
