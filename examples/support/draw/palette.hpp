#pragma once

#include <array>
#include <span>
#include <vector>

#include "support/draw/svg.hpp"

namespace examples {

/// The first five are Okabe and Ito's, which colour-blind readers can tell apart.
inline constexpr std::array<Color, 12> palette{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                               0xD55E00, 0x5E3C99, 0x56B4E9, 0x9ACD32,
                                               0x8C564B, 0x444444, 0xE7298A, 0xA6A6A6};

/// The mean position of each label's points.
std::vector<Point> cluster_centers(std::span<const Point> points, std::span<const int> labels);

/// A colour for each label. When the palette runs out, clusters that share one lie far apart.
std::vector<Color> cluster_colors(std::span<const Point> points, std::span<const int> labels);

}  // namespace examples
