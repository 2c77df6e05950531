#pragma once

#include <algorithm>
#include <cmath>

#include "spectral/core/run.hpp"
#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// Rows of coefficients that turn vectors with this Gram matrix into an orthonormal set. The first
/// `favoured` vectors go first; then the most independent one, until the rest is below `noise`.
/// The number of vectors is a multiple of `lanes`.
inline Block<double> orthonormal_combinations(const RowMatrix<double>& gram, Index favoured,
                                              double noise, Run& run) {
  const Index n = gram.rows();
  // A row for each pivot: its products with all vectors, and then its coefficients.
  Block<double> found(n, 2 * n);
  Array<double> left(n);  // the square that the pivots leave of each vector
  for (Index j = 0; j < n; ++j) left[j] = gram(j, j);
  Index rank = 0;
  for (; rank < n; ++rank) {
    run.advance();
    Index pivot = -1;
    double most = noise;
    for (Index j = 0; j < n && (pivot < 0 || pivot >= favoured); ++j) {
      const double independence = gram(j, j) > 0 ? left[j] / gram(j, j) : 0;
      if (!is_finite(independence) || independence <= most) continue;
      pivot = j;
      most = independence;
    }
    if (pivot < 0) break;
    double* row = &found(rank, 0);
    std::fill_n(std::copy_n(&gram(pivot, 0), n, row), n, 0.0);
    row[n + pivot] = 1;
    with_widest_vectors([=, rows = found.data(), factor = 1 / std::sqrt(left[pivot])](auto) {
      constexpr Index panel = 2 * lanes;
      for (Index first = 0; first < 2 * n; first += panel) {
        std::array<double, panel> sums{};
        for (const double* earlier = rows; earlier < row; earlier += 2 * n)
          add_scaled(sums.data(), earlier[pivot], earlier + first, panel);
        for_columns(panel,
                    [&](Index c) { row[first + c] = factor * (row[first + c] - sums.data()[c]); });
      }
    });
    for (Index j = 0; j < n; ++j) left[j] -= row[j] * row[j];
    left[pivot] = 0;
  }
  return found.topRightCorner(rank, n);
}

}  // namespace spectral::detail
