#pragma once

#include <optional>

#include "spectral/space/points.hpp"
#include "spectral/space/sparse/vocabulary.hpp"

namespace spectral::detail {

// Saved models hold the values of these two.
enum class Scaling : std::uint8_t { none, power_of_two, unit_sphere, standardized };
enum class Measure : std::uint8_t { euclidean, manhattan, own };

/// How the caller's rows become the coordinates that are searched. New points go the same way.
struct Frame {
  Scaling scaling = Scaling::none;
  Measure measure = Measure::euclidean;
  bool own_index = false;
  Index columns = 0;
  double unit = 1;  ///< What the coordinates are divided by, for `power_of_two`.
  /// For `standardized`. A constant column has spread 0, and is left out.
  Array<double> means{};
  Array<double> spreads{};
  std::optional<Vocabulary> vocabulary{};  ///< For sparse rows.

  [[nodiscard]] bool moves_points() const {
    return scaling == Scaling::unit_sphere || scaling == Scaling::standardized || unit != 1;
  }

  /// Changes a finite row in place. False if it has no direction, and needs one.
  template <class Scalar>
  bool apply(Scalar* row, Index size) const {
    if (scaling == Scaling::unit_sphere) return normalize(row, size);
    for (Index j = 0; j < spreads.size(); ++j) {
      row[j] = spreads[j] > 0 ? static_cast<Scalar>((row[j] - means[j]) / spreads[j]) : 0;
    }
    for (Index j = 0; j < size && unit != 1; ++j) row[j] = static_cast<Scalar>(row[j] / unit);
    return true;
  }
};

/// A power of two that keeps the squares of coordinates up to `largest` in range.
inline double unit_for(double largest) {
  if (largest == 0 || (largest <= 1e100 && largest >= 1e-100)) return 1;
  if (largest > 1e300 || largest < 1e-300) {
    fail("the largest coordinate is ", largest, "; it must be from 1e-300 to 1e300");
  }
  return std::ldexp(1.0, std::ilogb(largest) - (largest > 1 ? 300 : 0));
}

/// The coordinates that are searched, given checked ones.
template <class Scalar>
Dense<Scalar> framed(const Dense<Scalar>& points, const Frame& frame, Run& run) {
  if (!frame.moves_points()) return points;
  return copy_of(points, run, [&](Index i, Scalar* row) {
    if (!frame.apply(row, points.cols)) {
      fail("row ", i, " is zero, so it has no direction; the cosine needs one in every row");
    }
  });
}

}  // namespace spectral::detail
