#include "support/draw/segments.hpp"

#include <vector>

#include "support/draw/palette.hpp"

namespace examples {

Image draw_segments(const Image& image, std::span<const int> labels) {
  std::vector<Point> places;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      places.push_back({static_cast<double>(x), static_cast<double>(y)});
    }
  }
  const std::vector<Color> colors = cluster_colors(places, labels);

  Image drawn = image;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const bool border = (places[i].x > 0 && labels[i] != labels[i - 1]) ||
                        (places[i].y > 0 && labels[i] != labels[i - image.width]);
    const unsigned grey = (image.pixels(i, 0) + image.pixels(i, 1) + image.pixels(i, 2)) / 3;
    for (unsigned channel = 0; channel < 3; ++channel) {
      const unsigned tint = (colors[labels[i]] >> (16 - (8 * channel))) & 0xFFU;
      drawn.pixels(i, channel) =
          static_cast<std::uint8_t>(border ? 255 : ((2 * grey) + (3 * tint)) / 5);
    }
  }
  return drawn;
}

}  // namespace examples
