#pragma once

// Scoring the defaults on inputs that are drawn afresh for each seed.

#include <functional>

#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

using Draw = std::function<Matrix(std::uint64_t seed)>;

/// The adjusted Rand index on the first rows, which are in groups of these sizes.
inline double score(const Labels& labels, const std::vector<int>& sizes) {
  const Labels truth = groups_of(sizes);
  return adjusted_rand(first_labels(labels, static_cast<int>(truth.size())), truth);
}

/// The worst score of the defaults on points, over some seeds.
inline double worst_score(const Draw& draw, const std::vector<int>& sizes, int seeds = 5) {
  double worst = 1;
  for (int seed = 1; seed <= seeds; ++seed) {
    worst =
        std::min(worst, score(SpectralClustering{}.fit(draw(seed), sizes.size()).labels, sizes));
  }
  return worst;
}

/// The same on an affinity.
inline double worst_affinity_score(const Draw& draw, const std::vector<int>& sizes, int seeds = 3) {
  double worst = 1;
  for (int seed = 1; seed <= seeds; ++seed) {
    const auto result = SpectralClustering{}.fit_affinity(draw(seed), sizes.size());
    worst = std::min(worst, score(result.labels, sizes));
  }
  return worst;
}

/// Points around a centre, with this spread in each coordinate.
inline Matrix around(const Matrix& center, int count, double spread, Rng rng) {
  return tabulate(count, center.cols(),
                  [&](int, int j) { return center(0, j) + spread * rng.normal(); });
}

/// Groups around standard normal centres times `apart`, with standard normal noise.
inline Matrix scattered_groups(const std::vector<int>& sizes, int dimensions, double apart,
                               Rng rng) {
  const Labels group = groups_of(sizes);
  const Matrix centers = normal_points(static_cast<int>(sizes.size()), dimensions, Rng(rng.bits()));
  return tabulate(std::ssize(group), dimensions,
                  [&](int i, int j) { return apart * centers(group[i], j) + rng.normal(); });
}

/// The dense affinity (1 + cosine) / 2.
inline Matrix shifted_cosines(Matrix points) {
  points.rowwise().normalize();
  return ((points * points.transpose()).array() + 1) / 2;
}

}  // namespace spectral::test
