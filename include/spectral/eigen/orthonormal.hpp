#pragma once

#include <algorithm>
#include <cmath>

#include "spectral/core/run.hpp"
#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// Rows of coefficients that turn vectors with this Gram matrix into an orthonormal set. The first
/// `favoured` vectors go first; then the most independent one, until the rest is below `noise`.
/// The number of vectors is a multiple of `lanes`.
inline Block<double> orthonormal_combinations(Block<double> gram, Index favoured, double noise,
                                              Run& run) {
  const Index n = gram.rows();
  Array<double> norms(n);
  Block<double> open(n, n);
  std::fill_n(open.data(), open.size(), 0.0);
  for (Index j = 0; j < n; ++j) {
    norms[j] = gram(j, j);
    open(j, j) = 1;
  }
  Array<int> left = sequence(n);
  Array<int> pivots;
  while (!left.empty()) {
    run.advance();
    Index best = -1;
    double most = noise;
    for (Index at = 0; at < left.size(); ++at) {
      const int j = left[at];
      const double independence = norms[j] > 0 ? gram(j, j) / norms[j] : 0;
      if (!is_finite(independence) || independence <= most) continue;
      best = at;
      most = independence;
      if (j < favoured) break;
    }
    if (best < 0) break;
    const int pivot = pivots.emplace_back(left[best]);
    left.erase(left.begin() + best);
    with_widest_vectors([n, pivot, others = Span<const int>(left), products = gram.data(),
                         rows = open.data()](auto) {
      for (const int j : others) {
        const double overlap = products[pivot * n + j] / products[pivot * n + pivot];
        add_scaled(rows + j * n, -overlap, rows + pivot * n, n);
        add_scaled(products + j * n, -overlap, products + pivot * n, n);
      }
    });
  }
  Block<double> basis(pivots.size(), n);
  for (Index r = 0; r < pivots.size(); ++r) {
    const double factor = 1 / std::sqrt(gram(pivots[r], pivots[r]));
    for (Index c = 0; c < n; ++c) basis(r, c) = factor * open(pivots[r], c);
  }
  return basis;
}

}  // namespace spectral::detail
