// A consumer's library: it separates two concentric rings.

#include <cmath>
#include <cstddef>
#include <numbers>
#include <spectral/spectral.hpp>

bool separates_rings() {
  constexpr int count = 400;
  Eigen::MatrixXd points(count, 2);
  for (int i = 0; i < count; ++i) {
    const double radius = i % 2 == 0 ? 1 : 3;
    const double angle = 2 * std::numbers::pi * i / count;
    points.row(i) << radius * std::cos(angle), radius * std::sin(angle);
  }

  const auto labels = spectral::SpectralClustering{}.fit(points, 2).labels;
  for (std::size_t i = 0; i < count; ++i) {
    if (labels.at(i) != (i % 2 == 0 ? 0 : 1)) return false;
  }
  return true;
}
