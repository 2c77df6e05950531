#pragma once

#include "spectral/core/centers.hpp"
#include "spectral/summary/pool.hpp"

namespace spectral::detail {

/// Points as the floats that k-means takes: moved and scaled by medians, and with wild coordinates
/// clipped, so that a fill value spoils no other point.
template <class Scalar>
class FloatFrame {
 public:
  FloatFrame(const Pool<Scalar>& pool, Span<const int> sample)
      : pool_(pool), origin_(pool.columns) {
    Array<double> values(sample.size());
    Array<double> extents(sample.size(), 1e-300);
    for (Index j = 0; j < pool.columns; ++j) {
      for (Index s = 0; s < sample.size(); ++s) values[s] = pool.point(sample[s])[j];
      origin_[j] = median_of(values);
      for (Index s = 0; s < sample.size(); ++s) {
        extents[s] = std::max(extents[s], std::abs(values[s] - origin_[j]));
      }
    }
    extent_ = median_of(std::move(extents));
  }

  [[nodiscard]] auto rows(Span<const int> chosen) const {
    auto floats = allocate<float>(chosen.size(), pool_.columns);
    with_widest_vectors([&, most = 1e6 * extent_, scale = 1 / extent_](auto) {
      const double* origin = origin_.data();
      for (Index r = 0; r < chosen.size(); ++r) {
        prefetch(pool_.point(chosen[std::min(r + 2, chosen.size() - 1)]), pool_.columns);
        const Scalar* from = pool_.point(chosen[r]);
        float* to = &floats(r, 0);
        for_each_index(pool_.columns, [=](Index j) {
          const double offset = double{from[j]} - origin[j];
          const double below = offset < most ? offset : most;
          to[j] = static_cast<float>(scale * (below > -most ? below : -most));
        });
      }
    });
    return floats;
  }

 private:
  const Pool<Scalar>& pool_;
  Array<double> origin_;
  double extent_ = 1;
};

/// For each member, the nearest of `count` means that a few steps of k-means find on a sample.
template <class Scalar>
Array<int> nearest_means(const Pool<Scalar>& pool, Span<const int> members, Index count,
                         Random random, Run& run) {
  constexpr Index points_per_mean = 24;
  constexpr Index points_for_frame = 7;
  constexpr int steps = 3;
  const auto sample_of = [&](Index size) {
    Array<int> sample = random.sample(members.size(), size);
    for (int& pick : sample) pick = members[pick];
    return sample;
  };
  const FloatFrame frame(pool, sample_of(points_for_frame));
  const Array<int> sample = sample_of(points_per_mean * count);
  Array<double> weights;
  for (const int i : sample) weights.push_back(pool.weights[i]);
  const auto training = frame.rows(sample);
  auto means = frame.rows(sample_of(count));
  Array<int> nearest(sample.size(), -1);
  for (int step = 0; step < steps; ++step) {
    assign(training, means, nearest, run);
    move_to_means(training, weights, nearest, means, run);
  }

  const Centers table(means);
  nearest.resize(members.size());
  run.parallel_for(members.size(), 256, [&](Index begin, Index end) {
    table.match(strided<float>(frame.rows(members.slice(begin, end))),
                [&](Index r, const Centers::Match& match) { nearest[begin + r] = match.center; });
  });
  return nearest;
}

}  // namespace spectral::detail
