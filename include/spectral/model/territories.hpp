#pragma once

#include "spectral/core/random.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// A ball around each cluster's mean, outside which a point is not of its kind.
///
/// In high dimension a stranger is hardly farther from its nearest training point than a member is,
/// as each point carries its own noise. The mean has none, so it tells the two apart.
struct Territories {
  RowMatrix<double> centers{};  ///< No rows if the points have no means.
  Array<double> radii{};

  template <class Scalar>
  [[nodiscard]] double distance(const Scalar* point, int cluster) const {
    double squares = 0;
    for (Index j = 0; j < centers.cols(); ++j) {
      squares += (point[j] - centers(cluster, j)) * (point[j] - centers(cluster, j));
    }
    return std::sqrt(squares);
  }

  template <class Scalar>
  [[nodiscard]] bool excludes(const Scalar* point, int cluster) const {
    return !radii.empty() && distance(point, cluster) > radii[cluster];
  }
};

/// A radius lies two standard deviations above the members' median distance, and at least halfway
/// to that of the other clusters' points. `labels` has one for each row.
inline Territories territories_of(const Space& space, Span<const int> labels, int clusters) {
  constexpr Index most_members = 256;
  constexpr Index most_strangers = 32;
  constexpr double quartile_steps = 3;  // to two standard deviations of a Gaussian
  Array<int> label_of(space.rows());
  for (int& item : label_of) item = labels[item];
  const Groups members(label_of, clusters);
  Territories lands{RowMatrix<double>::Zero(clusters, space.columns()), {}};
  Array<double> point(space.columns());
  const auto distance = [&](int i, int cluster) {
    space.read(i, point.data());
    return lands.distance(point.data(), cluster);
  };
  Array<double> typical;
  Array<double> foreign;
  Array<double> ratios(1, 1.0);
  for (int c = 0; c < clusters; ++c) {
    Array<int> sample = Random(0, c).sample(members[c].size(), most_members);
    for (int& item : sample) item = members[c][item];
    const auto size = static_cast<double>(sample.size());
    for (const int i : sample) space.add(i, 1 / size, &lands.centers(c, 0));
    Array<double> own;  // each from the mean of the others
    for (const int i : sample) own.push_back(distance(i, c) * size / std::max(1.0, size - 1));
    Array<double> others;
    for (const int i : Random(1, c).sample(space.size(), most_strangers)) {
      if (label_of[i] != c) others.push_back(distance(i, c));
    }
    typical.push_back(own.empty() ? 0 : median_of(own));
    foreign.push_back(others.empty() ? 0 : median_of(others));
    for (Index s = 0; s < own.size() && typical[c] > 0; ++s) ratios.push_back(own[s] / typical[c]);
  }
  // The lower quartile, which outliers among the members do not move.
  const auto quartile = ratios.begin() + ratios.size() / 4;
  std::nth_element(ratios.begin(), quartile, ratios.end());
  const double margin = 1 + quartile_steps * (1 - *quartile);
  for (int c = 0; c < clusters; ++c) {
    lands.radii.push_back(std::max(margin * typical[c], (typical[c] + foreign[c]) / 2));
  }
  return lands;
}

}  // namespace spectral::detail
