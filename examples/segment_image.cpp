// Image segmentation: the edges come from the pixel grid, and their weights from the colours.
//   segment_image [IMAGE OUTPUT.png [SEGMENTS]]

#include <spectral/spectral.hpp>

#include "support/arguments.hpp"
#include "support/check.hpp"
#include "support/draw/segments.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"
#include "support/write.hpp"

using namespace examples;

namespace {

std::vector<int> segment(const Image& image, int segments) {
  const spectral::GridGraph grid{.width = image.width, .height = image.height};
  return spectral::SpectralClustering{grid}.fit(view(image.pixels).cast<float>(), segments).labels;
}

}  // namespace

int main(int argc, char** argv) try {
  const Arguments arguments(argc, argv, 3);
  if (arguments.empty()) {
    const auto sample = landscape(320, 240);
    const Image image = decode_image({"landscape", encode_png(sample.data)});
    const std::vector<int> labels = segment(image, 5);
    write_all({{"landscape.png", encode_png(image)},
               {"segments.png", encode_png(draw_segments(image, labels))}});
    expect(agreement(labels, sample.truth) > 0.95, "the five regions are found");
    return 0;
  }
  expect(arguments.size() >= 2, "the image is followed by the name of the PNG to write");
  const Image image = decode_image(read_source(arguments[0]));
  const std::vector<int> labels = segment(image, arguments.positive<int>(2).value_or(8));
  write_all({{arguments[1], encode_png(draw_segments(image, labels))}});
} catch (const std::exception& error) {
  return failure(error);
}
