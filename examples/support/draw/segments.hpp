#pragma once

#include <span>

#include "support/image.hpp"

namespace examples {

/// The image in grey, tinted with a colour for each pixel's label, with white borders.
Image draw_segments(const Image& image, std::span<const int> labels);

}  // namespace examples
