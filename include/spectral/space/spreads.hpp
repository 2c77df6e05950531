#pragma once

// The spread of each column: to standardise it, and to tell when that is needed.

#include <limits>

#include "spectral/core/random.hpp"
#include "spectral/space/frame.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// Fills in the mean and the standard deviation of each column of checked points.
template <class Scalar>
void measure_columns(const Dense<Scalar>& points, Frame& frame, Run& run) {
  frame.means = frame.spreads = Array<double>(points.cols, 0.0);
  const auto n = static_cast<double>(points.rows);
  run.parallel_for(points.cols, 16, [&](Index begin, Index end) {
    const auto for_each_value = [&](const auto& visit) {
      for (Index i = 0; i < points.rows; ++i) {
        for (Index j = begin; j < end; ++j) visit(j - begin, double{points.row(i)[j]});
      }
      run.advance();
    };
    // In units of its largest value, and from its first, a column neither overflows nor cancels.
    std::array<double, 16> largest{};
    std::array<double, 16> sums{};
    std::array<double, 16> squares{};
    double* unit = largest.data();
    for_each_value([&](Index c, double x) { unit[c] = std::max(unit[c], std::abs(x)); });
    for (double& value : largest) value = value > 0 ? value : 1;
    const auto offset = [&, first = points.row(0) + begin](Index c, double x) {
      return x / unit[c] - first[c] / unit[c];
    };
    for_each_value([&](Index c, double x) { sums.data()[c] += offset(c, x); });
    for_each_value([&](Index c, double x) {
      const double step = offset(c, x) - sums.data()[c] / n;
      squares.data()[c] += step * step;
    });
    for (Index c = 0; c < end - begin; ++c) {
      const double spread = std::sqrt(squares.data()[c] / n);
      const bool only_rounding = spread <= 2 * double{std::numeric_limits<Scalar>::epsilon()};
      frame.means[begin + c] = points(0, begin + c) + sums.data()[c] / n * unit[c];
      frame.spreads[begin + c] = only_rounding ? 0 : spread * unit[c];
    }
  });
}

/// Notes a column that makes nearly all of the distance, both overall and within the clusters.
/// Clusters that merely lie in a row along one column do only the first.
inline void note_dominant_column(const Space& space, Span<const int> labels, Run& run) {
  constexpr double nearly_all = 0.95;
  const Index columns = space.has_units() ? space.columns() : 0;
  if (columns < 2) return;
  Array<int> sample = Random(0).sample(space.size(), 256);
  std::sort(sample.begin(), sample.end(), [&](int a, int b) {
    return std::pair(labels[a], scramble(static_cast<std::uint64_t>(a))) <
           std::pair(labels[b], scramble(static_cast<std::uint64_t>(b)));
  });
  Array<double> first(columns);
  Array<double> last(columns);
  Array<double> point(columns);
  Array<double> overall(columns, 0.0);
  Array<double> within(columns, 0.0);
  space.read(sample[0], first.data());
  space.read(sample[0], last.data());
  bool directions = true;  // which have no units to mend
  for (Index s = 1; s < sample.size(); ++s) {
    space.read(sample[s], point.data());
    directions = directions && std::abs(space.squared_length(sample[s]) - 1) < 1e-5;
    const double same = labels[sample[s]] == labels[sample[s - 1]] ? 1 : 0;
    for (Index j = 0; j < columns; ++j) {
      overall[j] += (point[j] - first[j]) * (point[j] - first[j]);
      within[j] += same * (point[j] - last[j]) * (point[j] - last[j]);
    }
    std::swap(point, last);
  }
  const Index widest = std::max_element(overall.begin(), overall.end()) - overall.begin();
  const auto dominates = [&](const Array<double>& squares) {
    return squares[widest] > nearly_all * sum_of(squares.data(), columns);
  };
  const bool others_vary = std::count(overall.begin(), overall.end(), 0.0) < columns - 1;
  if (others_vary && dominates(overall) && dominates(within) && !directions) {
    run.note("Column ", widest,
             " makes nearly all of the distance, so the other columns hardly count. If the columns "
             "have different units, use standardized(X).");
  }
}

}  // namespace spectral::detail
