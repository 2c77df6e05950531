#pragma once

#include "spectral/core/aligned.hpp"
#include "spectral/core/multiply.hpp"

namespace spectral::detail {

/// A tall row-major block of trial vectors, a multiple of `lanes` wide. Unlike an Eigen matrix it
/// starts on a cache line, which saves a third of a product that reads scattered rows.
template <class Real>
class Vectors {
 public:
  Vectors() = default;
  /// Uninitialised.
  Vectors(Index rows, Index cols) : values_(rows * cols), rows_(rows), cols_(cols) {}
  /// A copy, widened with zeros to `cols` columns.
  Vectors(const RowMatrix<double>& matrix, Index cols) : Vectors(matrix.rows(), cols) {
    for (Index i = 0; i < rows_; ++i) {
      for (Index c = 0; c < cols; ++c)
        (*this)(i, c) = c < matrix.cols() ? static_cast<Real>(matrix(i, c)) : 0;
    }
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  Real& operator()(Index i, Index c) { return values_[i * cols_ + c]; }
  const Real& operator()(Index i, Index c) const { return values_[i * cols_ + c]; }
  [[nodiscard]] Strided<Real> slice(Index begin, Index end) const {
    return {values_.data() + begin * cols_, end - begin, cols_, cols_, 1};
  }
  operator Strided<Real>() const { return slice(0, rows_); }

 private:
  Aligned<Real> values_;
  Index rows_ = 0;
  Index cols_ = 0;
};

}  // namespace spectral::detail
