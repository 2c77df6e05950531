#pragma once

// Labelling by rotation: well-separated clusters lie along orthogonal axes of the embedding.

#include "spectral/core/centers.hpp"
#include "spectral/eigen/precompiled.hpp"

namespace spectral::detail {

/// The orthonormal rows nearest to those of a square matrix: (A A')^-1/2 A, its polar factor.
inline Block<float> nearest_axes(const RowMatrix<float>& directions) {
  const Block<double> a = directions.cast<double>();
  const SymmetricEigen<double> gram = symmetric_eigen(product(strided(a), strided(a).transposed()));
  Block<double> turned = product(strided(gram.vectors).transposed(), strided(a));
  const double least = 1e-15 * gram.values[a.rows() - 1];
  for (Index j = 0; j < a.rows(); ++j) {
    turned.row(j) *= gram.values[j] > least ? 1 / std::sqrt(gram.values[j]) : 0;
  }
  return product(strided(gram.vectors), strided(turned)).cast<float>();
}

/// For each row, the axis along which it reaches farthest; with `either_way`, in either direction.
inline Array<int> along_axes(const RowMatrix<float>& rows, const RowMatrix<float>& axes,
                             bool either_way, Run& run) {
  const Block<float> columns = padded(strided(axes).transposed());
  Array<int> labels(rows.rows());
  run.parallel_for(rows.rows(), matching_grain(rows, axes.rows()), [&](Index begin, Index end) {
    Block<float> reach(end - begin, columns.cols());
    multiply(rows_of(rows, begin, end), columns.data(), reach.data(), reach.cols());
    if (either_way) reach = reach.cwiseAbs();
    for (Index r = 0; r < reach.rows(); ++r) {
      labels[begin + r] = static_cast<int>(
          std::max_element(&reach(r, 0), &reach(r, 0) + axes.rows()) - &reach(r, 0));
    }
  });
  return labels;
}

/// The pivots of a QR factorisation of the transpose: each is the row that is longest once those
/// before it are projected out. `lengths` scales the rows, unless it is empty.
inline Array<int> pivot_rows(const RowMatrix<float>& rows, Span<const double> lengths, Run& run) {
  const Index width = rows.cols();
  const auto scale = [&](Index i) { return lengths.empty() ? 1 : lengths[i] * lengths[i]; };
  Array<double> left(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) left[i] = scale(i) * rows.row(i).squaredNorm();
  Block<float> basis(width, width);
  Array<int> pivots;
  for (Index j = 0; j < width; ++j) {
    pivots.push_back(static_cast<int>(std::max_element(left.begin(), left.end()) - left.begin()));
    basis.row(j) = rows.row(pivots[j]);
    for (Index before = 0; before < 2 * j; ++before) {
      basis.row(j) -= basis.row(j).dot(basis.row(before % j)) * basis.row(before % j);
    }
    basis.row(j).normalize();
    left[pivots[j]] = -1;
    run.parallel_for(rows.rows(), grain_for(width / 8), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const double along = rows.row(i).dot(basis.row(j));
        left[i] -= scale(i) * along * along;
      }
    });
  }
  return pivots;
}

}  // namespace spectral::detail
