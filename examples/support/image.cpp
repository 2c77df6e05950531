#include "support/image.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <stdexcept>
#include <vector>

#include "support/text.hpp"

namespace examples {

Image decode_image(const Source& source) {
  if (source.bytes.size() > std::numeric_limits<int>::max()) source.fail("the file is over 2 GB");
  const std::vector<stbi_uc> bytes(source.bytes.begin(), source.bytes.end());
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(bytes.data(), static_cast<int>(bytes.size()), &width, &height, nullptr,
                            STBI_rgb),
      stbi_image_free);
  if (!pixels) source.fail(join("cannot read as PNG or JPEG: ", stbi_failure_reason()));

  Image image{.width = width, .height = height};
  std::copy_n(pixels.get(), image.pixels.values.size(), image.pixels.values.begin());
  return image;
}

std::string encode_png(const Image& image) {
  const auto append = [](void* png, void* bytes, int size) {
    static_cast<std::string*>(png)->append(static_cast<char*>(bytes),
                                           static_cast<std::size_t>(size));
  };
  std::string png;
  if (stbi_write_png_to_func(append, &png, image.width, image.height, STBI_rgb,
                             image.pixels.values.data(), 0) == 0) {
    throw std::runtime_error("cannot encode the PNG");
  }
  return png;
}

}  // namespace examples
