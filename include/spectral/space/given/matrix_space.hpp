#pragma once

#include "spectral/core/components.hpp"
#include "spectral/space/source.hpp"

namespace spectral::detail {

/// Throws unless entry (i, j) and its mirror image are the same distance.
template <class Scalar>
void check_distance(const Dense<Scalar>& matrix, Index i, Index j) {
  for (const auto& [row, col] : {std::pair(i, j), std::pair(j, i)}) {
    if (!is_distance(matrix(row, col))) {
      fail("distance (", row, ", ", col, ") is ", matrix(row, col),
           "; it must be finite and not negative");
    }
  }
  const Index n = matrix.rows;
  const double below = matrix(i, j);
  const double above = matrix(j, i);
  if (i == j && below > 1e-3 * matrix(i, (i + n / 2) % n) &&
      below > 1e-3 * matrix(i, (i + 1) % n)) {
    fail("distance (", i, ", ", i, ") is ", below,
         "; it must be 0. For scores, use similarities or fit_affinity");
  }
  if (std::abs(below - above) > 1e-4 * std::max(below, above)) {
    fail("distance (", i, ", ", j, ") is ", below, " but (", j, ", ", i, ") is ", above,
         "; the matrix must be symmetric");
  }
}

/// Checks a matrix of distances. Points at distance zero are copies of each other.
template <class Scalar>
Distinct distinct_by_distance(const Dense<Scalar>& matrix, Run& run) {
  if (matrix.rows != matrix.cols) {
    fail("the distance matrix is ", matrix.rows, " x ", matrix.cols, "; it must be square");
  }
  const Index n = matrix.rows;
  constexpr Index band = 64;
  const Index line_step = std::max(matrix.row_step, matrix.col_step);
  Array<int> first_copy = sequence(n);
  run.parallel_for(n, band, [&](Index begin, Index end) {
    for (Index j = 0; j < end; ++j) {
      if (j + 8 < n) prefetch(matrix.data + (j + 8) * line_step + begin, end - begin);
      // One comparison tells that both are positive and close. -ffast-math may let NaN pass it.
      Index plain = 0;
      for (Index i = std::max(j + 1, begin); i < end; ++i) {
        const bool close = std::abs(matrix(i, j) - matrix(j, i)) < Scalar{9e-5F} * matrix(i, j);
        plain += int{close} & int{is_finite(matrix(i, j))} & int{is_finite(matrix(j, i))};
      }
      if (j >= begin) check_distance(matrix, j, j);
      for (Index i = std::max(j + 1, begin); i < end && plain < end - std::max(j + 1, begin); ++i) {
        check_distance(matrix, i, j);
        if (matrix(i, j) == 0) first_copy[i] = std::min(first_copy[i], static_cast<int>(j));
      }
    }
  });
  Distinct distinct{{}, Array<int>(n)};
  for (int i = 0; i < n; ++i) {
    distinct.point_of_row[i] = first_copy[i] < i ? distinct.point_of_row[first_copy[i]]
                                                 : static_cast<int>(distinct.rows.size());
    if (first_copy[i] == i) distinct.rows.push_back(i);
  }
  return distinct;
}

template <class Scalar>
class MatrixSpace final : public Space {
 public:
  MatrixSpace(const Dense<Scalar>& matrix, Array<int> rows)
      : Space(std::move(rows)), matrix_(matrix) {
    // The matrix is symmetric, so it can be read along its storage.
    if (matrix.col_step > matrix.row_step) std::swap(matrix_.row_step, matrix_.col_step);
  }

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& /*run*/) const override {
    return std::make_shared<MatrixSpace>(matrix_, std::move(rows));
  }

  void distances(int i, Span<const int> others, double* out) const override {
    const int row = rows()[i];
    for (const int j : others) {
      *out++ = j > i ? matrix_(row, rows()[j]) : (j < i ? matrix_(rows()[j], row) : 0);
    }
  }

 private:
  Dense<Scalar> matrix_;
};

template <class Scalar>
Source open_distances(const Dense<Scalar>& matrix, Run& run) {
  Distinct distinct = distinct_by_distance(matrix, run);
  return {std::make_shared<MatrixSpace<Scalar>>(matrix, std::move(distinct.rows)),
          std::move(distinct.point_of_row)};
}

}  // namespace spectral::detail
