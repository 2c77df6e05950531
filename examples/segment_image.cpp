// Image segmentation: the edges come from the pixel grid, and their weights from the colours.
//   segment_image [IMAGE OUTPUT.png [SEGMENTS]]

#include <algorithm>
#include <cmath>
#include <spectral/spectral.hpp>

#include "support/arguments.hpp"
#include "support/check.hpp"
#include "support/draw/segments.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"
#include "support/write.hpp"

using namespace examples;

namespace {

using Colors = Eigen::Matrix<float, Eigen::Dynamic, 3, Eigen::RowMajor>;

// Noise would weaken the edges inside a region as much as those across its border.
Colors blurred(const Image& image) {
  const int width = image.width;
  Colors colors = view(image.pixels).cast<float>();
  for (int pass = 0; pass < 3; ++pass) {
    const Colors sharp = colors;
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < width; ++x) {
        const auto at = [&](int dx, int dy) {
          return sharp.row(std::clamp(x + dx, 0, width - 1) +
                           (width * std::clamp(y + dy, 0, image.height - 1)));
        };
        colors.row(x + (width * y)) = (at(0, 0) + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 5;
      }
    }
  }
  return colors;
}

std::vector<int> segment(const Image& image, int segments) {
  const Colors colors = blurred(image);

  // Contrast is judged against the image's own mean step from pixel to pixel.
  const Eigen::Index steps = std::max<Eigen::Index>(colors.rows() - 1, 1);
  const double mean_step =
      (colors.topRows(steps) - colors.bottomRows(steps)).rowwise().norm().mean();
  const double scale = 0.1 + (0.3 * mean_step);
  // The floor stops specks from becoming segments. It must shrink as the image grows, or a straight
  // cut through an even region would cost less than a long border.
  const double floor = 0.01 / std::sqrt(static_cast<double>(colors.rows()));
  const auto weight = [&](int i, int j) {
    return floor + std::exp(-(colors.row(i) - colors.row(j)).norm() / scale);
  };

  const spectral::SpectralClustering pipeline{
      spectral::GridGraph{.width = image.width, .height = image.height},
      spectral::PairKernel{weight}};
  return pipeline.fit(colors, segments).labels;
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
