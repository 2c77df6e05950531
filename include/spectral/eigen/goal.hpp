#pragma once

// What a method is asked for, and what it gives. The null vectors are known, so neither counts
// them.

#include <algorithm>
#include <limits>

#include "spectral/core/simd.hpp"

namespace spectral::detail {

struct Goal {
  static constexpr int all = std::numeric_limits<int>::max();
  /// Stricter tolerances get further care, and looser ones no more slack.
  static constexpr double usual_tolerance = 0.01;
  /// The relative error of a spare value, which only has to show the gap.
  static constexpr double spare_error = 0.25;
  /// A relaxed value may be off by this many tolerances of the gap: a fifth of it by default.
  static constexpr double relaxed_error = 20;
  /// A gap is wide if it is this share of the value after it, or more than all those span.
  static constexpr double wide_gap = 0.25;

  int wanted;        ///< Eigenpairs to get right.
  int spare;         ///< Further pairs to estimate, as far as the block has room; at least one.
  double tolerance;  ///< Relative, on each eigenvalue.
  int firm = all;    ///< Pairs from this one on may be `relaxed`.
  double gap = 0;    ///< The gap below pair `firm` over its value, once relaxed.

  /// Spare columns speed up the last wanted pair and hold all copies of a repeated one.
  [[nodiscard]] Index block_width() const {
    constexpr int wanted_per_spare = 4;
    constexpr int least_spare = 3;
    return round_up(wanted + wanted / wanted_per_spare + least_spare, lanes);
  }

  /// The values past the last wide gap are crowded, and slow to converge. To tell that they hold no
  /// better gap, it is enough to know them on the scale of this one.
  [[nodiscard]] Goal relaxed(const Eigen::VectorXd& values) const {
    Goal goal{wanted, spare, tolerance};
    for (int j = firm; j < wanted; ++j) {
      const double below = values[j] - (j > 0 ? std::max(values[j - 1], 0.0) : 0);
      const double span = std::max(goal.gap * values[j], values[wanted - 1] - values[j]);
      if (!(below > 0 && below > std::min(span, wide_gap * values[j]))) continue;
      goal.firm = j;
      goal.gap = below / values[j];
    }
    return goal;
  }

  /// The relative error that being relaxed allows in eigenvalue j.
  [[nodiscard]] double slack(Index j) const {
    return j >= firm ? relaxed_error * std::min(tolerance, usual_tolerance) * gap : 0;
  }

  /// The error allowed in eigenvalue j. Below a floor, rounding hides it; P's norm is at most 2.
  template <class Real>
  [[nodiscard]] double allowed_error(Index j, double value) const {
    constexpr double floor = sizeof(Real) == sizeof(float) ? 1e-12 : 1e-16;
    if (j >= wanted) return spare_error * std::max(value, 0.0) + floor;
    return std::max(tolerance, slack(j)) * std::max(value, 0.0) + floor;
  }
};

struct Modes {
  Eigen::VectorXd values;  ///< Ascending: those wanted, and as many spare ones as were found.
  /// Orthonormal under the shares. Any columns beyond the values are room for the null vectors.
  Block<double> vectors;
  double residual = 0;  ///< The largest among the firm pairs.
  int iterations = 0;
  int relaxed = 0;  ///< How many of the last wanted pairs are not firm.
};

}  // namespace spectral::detail
