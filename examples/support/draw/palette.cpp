#include "support/draw/palette.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace examples {

std::vector<Point> cluster_centers(std::span<const Point> points, std::span<const int> labels) {
  const auto clusters = static_cast<std::size_t>(std::ranges::max(labels)) + 1;
  std::vector<Point> centers(clusters);
  std::vector<double> sizes(clusters);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto cluster = static_cast<std::size_t>(labels[i]);
    const double share = 1 / ++sizes[cluster];
    centers[cluster].x += share * (points[i].x - centers[cluster].x);
    centers[cluster].y += share * (points[i].y - centers[cluster].y);
  }
  return centers;
}

std::vector<Color> cluster_colors(std::span<const Point> points, std::span<const int> labels) {
  std::array<std::vector<Point>, palette.size()> wearers;
  std::vector<Color> colors;
  for (const Point center : cluster_centers(points, labels)) {
    const auto nearest = [&](const std::vector<Point>& others) {
      double least = std::numeric_limits<double>::infinity();
      for (const auto [x, y] : others) {
        least = std::min(least, std::hypot(x - center.x, y - center.y));
      }
      return least;
    };
    const auto farthest =
        static_cast<std::size_t>(std::ranges::max_element(wearers, {}, nearest) - wearers.begin());
    wearers.at(farthest).push_back(center);
    colors.push_back(palette.at(farthest));
  }
  return colors;
}

}  // namespace examples
