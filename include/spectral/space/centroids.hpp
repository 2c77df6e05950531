#pragma once

// The two steps of k-means on the points of a space, dense or sparse. It must have `columns()`.

#include "spectral/space/space.hpp"

namespace spectral::detail {

/// Row c is the sum of weights[i] times point i, over the points with label c. A negative label
/// leaves its point out, and no weights mean ones.
inline Block<double> sums_by_label(const Space& space, Span<const int> labels,
                                   Span<const double> weights, int clusters, Run& run) {
  const Index columns = space.columns();
  // A few clusters are cut into pieces, so that all threads have work.
  const Index pieces = std::clamp<Index>(labels.size() / 4096, 1, divide_up(16, clusters));
  run.require_memory(8.0 * static_cast<double>(pieces * clusters) * static_cast<double>(columns),
                     "the clusters' centres", "ask for fewer clusters");
  Array<int> group_of(labels);
  for (Index i = 0; i < labels.size(); ++i) {
    const Index piece = labels[i] < 0 ? pieces : i * pieces / labels.size();
    group_of[i] = static_cast<int>(piece * clusters + std::max(0, labels[i]));
  }
  const Groups members(group_of, pieces * clusters + 1);
  Block<double> sums = allocate<double>(pieces * clusters, columns);
  run.parallel_for(sums.rows(), divide_up(sums.rows(), 64), [&](Index begin, Index end) {
    for (Index group = begin; group < end; ++group) {
      double* sum = sums.data() + group * columns;
      std::fill_n(sum, columns, 0.0);
      for (const int i : members[group]) space.add(i, weights.empty() ? 1 : weights[i], sum);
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
  const Block<double> right = padded(strided(centers).transposed());
  run.parallel_for(points.size(), 128, [&](Index begin, Index end) {
    Array<double> products((end - begin) * right.cols());
    space.multiply(points.slice(begin, end), right, products.data());
    for (Index q = begin; q < end; ++q) {
      visit(q, {&products[(q - begin) * right.cols()], centers.rows()});
    }
  });
}

}  // namespace spectral::detail
