#pragma once

// The two steps of k-means on the points of a space, dense or sparse. It must have `columns()`.

#include "spectral/space/space.hpp"

namespace spectral::detail {

/// Row c is the sum of weights[i] times point i, over the points with label c. A negative label
/// leaves its point out, and no weights mean ones.
inline Block<double> sums_by_label(const Space& space, Span<const int> labels,
                                   Span<const double> weights, int clusters, Run& run) {
  const Index columns = space.columns();
  // Each task takes some clusters in a piece of the points. A piece has more points than sums.
  constexpr Index tasks = 64;
  const Index pieces = std::clamp<Index>(labels.size() / (clusters * columns + 4096), 1, tasks);
  const Index stripes = std::clamp<Index>(std::min(columns / lanes, tasks / pieces), 1, clusters);
  run.require_memory(8.0 * static_cast<double>(pieces * clusters) * static_cast<double>(columns),
                     "the clusters' centres", "ask for fewer clusters");
  Block<double> sums = allocate<double>(pieces * clusters, columns);
  run.parallel_for(pieces * stripes, 1, [&](Index task, Index) {
    const Index piece = task / stripes;
    const Index low = task % stripes * clusters / stripes;
    const Index high = (task % stripes + 1) * clusters / stripes;
    double* own = sums.data() + piece * clusters * columns;
    std::fill(own + low * columns, own + high * columns, 0.0);
    const Index end = (piece + 1) * labels.size() / pieces;
    for (auto i = static_cast<int>(piece * labels.size() / pieces); i < end; ++i) {
      if (static_cast<std::size_t>(labels[i] - low) >= static_cast<std::size_t>(high - low))
        continue;
      space.add(i, weights.empty() ? 1 : weights[i], own + labels[i] * columns);
    }
  });
  for (Index at = clusters * columns; at < sums.size(); at += clusters * columns) {
    for (Index j = 0; j < clusters * columns; ++j) sums.data()[j] += sums.data()[at + j];
  }
  if (pieces == 1) return sums;
  return sums.topRows(clusters);
}

/// Calls `visit(q, products)`, from several threads, with the dot products of point `points[q]`
/// and each row of `centers`.
inline void for_each_product(const Space& space, Span<const int> points,
                             const RowMatrix<double>& centers,
                             Callback<void(Index, Span<const double>)> visit, Run& run) {
  // Sparse rows have very many columns, so threads share even this.
  Block<double> right(centers.cols(), round_up(centers.rows(), lanes));
  run.parallel_for(right.rows(), grain_for(right.cols()), [&](Index begin, Index end) {
    const Strided<double> some{&centers(0, begin), end - begin, centers.rows(), 1, centers.cols()};
    right.middleRows(begin, end - begin) = padded(some);
  });
  run.parallel_for(points.size(), 128, [&](Index begin, Index end) {
    Array<double> products((end - begin) * right.cols());
    space.multiply(points.slice(begin, end), right, products.data());
    for (Index q = begin; q < end; ++q) {
      visit(q, {&products[(q - begin) * right.cols()], centers.rows()});
    }
  });
}

}  // namespace spectral::detail
