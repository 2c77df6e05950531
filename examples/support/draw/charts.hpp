#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "support/draw/axes.hpp"
#include "support/draw/svg.hpp"

namespace examples {

/// The first two columns of an Eigen matrix.
template <class Matrix>
std::vector<Point> points_of(const Matrix& matrix) {
  std::vector<Point> points;
  points.reserve(static_cast<std::size_t>(matrix.rows()));
  for (decltype(matrix.rows()) i = 0; i < matrix.rows(); ++i) {
    points.push_back({static_cast<double>(matrix(i, 0)), static_cast<double>(matrix(i, 1))});
  }
  return points;
}

/// Draws points in their clusters' colours, and returns the colours. Many points are drawn as a
/// grid of cells, so that the picture's size in bytes is bounded by its area.
std::vector<Color> draw_clusters(Svg& svg, const Axes& axes, std::span<const Point> points,
                                 std::span<const int> labels);

/// Draws eigenvalues against their ranks, and marks the first `used`.
void draw_spectrum(Svg& svg, const Box& box, std::string_view title,
                   std::span<const double> eigenvalues, int used);

}  // namespace examples
