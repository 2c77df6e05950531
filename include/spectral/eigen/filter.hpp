#pragma once

#include <algorithm>
#include <cmath>

#include "spectral/eigen/block.hpp"

namespace spectral::detail {

/// The Chebyshev polynomial that stays small on [cutoff, bound] and grows fastest below it.
struct Filter {
  double cutoff;
  double bound;
  int degree = 0;

  /// The logarithm of what one degree multiplies an eigenvector with this value by.
  [[nodiscard]] double growth(double value) const {
    return std::acosh(1 + 2 * std::max(cutoff - value, 0.0) / (bound - cutoff));
  }

  /// Applies the polynomial to x, scaled to leave `lowest` unchanged.
  template <class Real>
  void apply_to(const Operator& op, Vectors<Real>& x, Vectors<Real>& spare, double lowest,
                Run& run) const {
    const double radius = (bound - cutoff) / 2;
    const auto center = static_cast<Real>(cutoff + radius);
    const double peak = std::cosh(growth(lowest));
    const Index width = x.cols();
    double ratio = 0;
    for (int step = 0; step < degree; ++step) {
      const double next = 1 / (step == 0 ? peak : 2 * peak - ratio);
      const auto gain = static_cast<Real>((step == 0 ? 1 : 2) * next / radius);
      const auto fade = static_cast<Real>(ratio * next);
      run.parallel_for(x.rows(), op.graph().grain(), [&](Index begin, Index end) {
        Block<Real> image(end - begin, width);
        op.apply<Real>(x, begin, end, image.data());
        const Real* px = image.data();
        const Real* now = &x(begin, 0);
        Real* before = &spare(begin, 0);
        if (step == 0) std::fill_n(before, image.size(), Real{0});
        for_columns(image.size(), [=](Index c) {
          before[c] = gain * (center * now[c] - px[c]) - fade * before[c];
        });
      });
      std::swap(x, spare);
      ratio = next;
    }
  }
};

}  // namespace spectral::detail
