#pragma once

// Point sets, a point per row. Those with groups list them one after another.

#include "partitions.hpp"
#include "rng.hpp"

namespace spectral::test {

inline Matrix normal_points(int count, int dimensions, Rng rng = Rng(1)) {
  return tabulate(count, dimensions, [&](int, int) { return rng.normal(); });
}

inline Matrix uniform_points(int count, int dimensions, Rng rng = Rng(1)) {
  return tabulate(count, dimensions, [&](int, int) { return rng.uniform(); });
}

/// Whole coordinates below `values`, so that many distances tie exactly and rows may repeat.
inline Matrix integer_points(int count, int dimensions, int values, Rng rng = Rng(1)) {
  return tabulate(count, dimensions, [&](int, int) { return rng.between(0, values - 1); });
}

/// The first `count` nodes of a cubic lattice.
inline Matrix lattice(int count, int dimensions) {
  int side = 2;
  while (std::pow(side, dimensions) < count) ++side;
  int digits = 0;
  return tabulate(count, dimensions, [&](int i, int j) {
    digits = j == 0 ? i : digits / side;
    return digits % side;
  });
}

inline Matrix on_a_line(const std::vector<double>& places) {
  return tabulate(std::ssize(places), 1, [&](int i, int) { return places[i]; });
}

struct BlobLayout {
  int dimensions = 2;
  double apart = 10;
  std::uint64_t seed = 1;
};

/// Standard normal groups in a row along the first axis.
inline Matrix blobs(const std::vector<int>& sizes, BlobLayout layout = {}) {
  const Labels group = groups_of(sizes);
  Rng rng(layout.seed);
  return tabulate(std::ssize(group), layout.dimensions, [&](int i, int j) {
    return rng.normal() + (j == 0 ? layout.apart * group[i] : 0);
  });
}

/// Two concentric circles of radii 1 and 2.5.
inline Matrix circles(int each) {
  return tabulate(2 * each, 2, [&](int i, int j) {
    const double angle = 2 * std::numbers::pi * i / each;
    return (i < each ? 1 : 2.5) * (j == 0 ? std::cos(angle) : std::sin(angle));
  });
}

inline Matrix moons(int upper, int lower, double noise, Rng rng = Rng(1)) {
  return tabulate(upper + lower, 2, [&](int i, int j) {
    const double angle =
        std::numbers::pi * (i < upper ? 1.0 * i / upper : 1.0 * (i - upper) / lower);
    const double arc = j == 0 ? std::cos(angle) : std::sin(angle);
    return (i < upper ? arc : (j == 0 ? 1 : 0.5) - arc) + noise * rng.normal();
  });
}

/// Like speaker embeddings: unit vectors in 192 dimensions, with as much noise as signal.
inline Matrix voices(const std::vector<int>& sizes, Rng rng = Rng(1)) {
  const Labels group = groups_of(sizes);
  const Matrix centers = normal_points(static_cast<int>(sizes.size()), 192, Rng(rng.bits()));
  Matrix points = tabulate(std::ssize(group), 192,
                           [&](int i, int j) { return centers(group[i], j) + rng.normal(); });
  points.rowwise().normalize();
  return points;
}

/// Like images: many coordinates, which a few hidden ones nearly determine.
inline Matrix flat_cloud(int count, int dimensions, int latent = 6) {
  const Matrix hidden = normal_points(count, latent, Rng(1));
  const Matrix mixing = normal_points(latent, dimensions, Rng(2));
  return hidden * mixing + 0.3 * normal_points(count, dimensions, Rng(3));
}

/// Each row `times` times in a run.
inline Matrix repeated(const Matrix& points, int times) {
  return select_rows(points, groups_of(std::vector<int>(points.rows(), times)));
}

}  // namespace spectral::test
