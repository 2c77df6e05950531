#pragma once

#include "spectral/space/points.hpp"

namespace spectral::detail {

/// Beyond it, sums of coordinates could overflow.
template <class Scalar>
inline constexpr double largest_summarized =
    std::min<double>(1e300, std::numeric_limits<Scalar>::max());

inline void refuse_row_options(const Options& options) {
  if (!options.must_link.empty() || !options.cannot_link.empty() || !options.known_labels.empty()) {
    fail(
        "a summary does not keep single rows, so it takes no must_link, cannot_link or "
        "known_labels");
  }
}

/// Throws unless a summary of `Scalar` can take all the rows. Copies nothing, whatever the strides.
template <class Scalar, class Given>
void check_chunk(const Dense<Given>& rows, bool directions, Run& run) {
  const Span<const double> weights = run.options().weights;
  refuse_row_options(run.options());
  if (!weights.empty() && weights.size() != rows.rows) {
    fail("Options::weights has ", weights.size(),
         " entries; it needs none, or one for each of the ", rows.rows, " rows");
  }
  if (rows.rows > 0 && rows.cols < 1) fail("the points have 0 columns; they need at least 1");
  for (Index i = 0; i < rows.rows; ++i) {
    if (i % 4096 == 0) run.advance();
    if (!weights.empty() && !is_within(weights[i], 1e-30, 1e30)) {
      fail("Options::weights[", i, "] is ", weights[i],
           "; it must be positive, from 1e-30 to 1e30");
    }
    double largest = 0;
    for (Index j = 0; j < rows.cols; ++j) {
      check_coordinate(rows(i, j), i, j);
      largest = std::max<double>(largest, std::abs(rows(i, j)));
    }
    if (largest > largest_summarized<Scalar>) {
      fail("row ", i, " has a coordinate of magnitude ", largest, "; this summary holds at most ",
           largest_summarized<Scalar>);
    }
    if (directions && static_cast<Scalar>(largest) == 0) {
      fail("row ", i, " is zero, so it has no direction; the cosine needs one in every row");
    }
  }
}

}  // namespace spectral::detail
