#pragma once

// The caller's sparse matrix behind one type, whatever its order, scalar and index.

#include <Eigen/SparseCore>
#include <functional>
#include <memory>

#include "spectral/space/points.hpp"

namespace spectral::detail {

struct SparseEntries {
  using Visit = Callback<void(Index row, Index column, double value)>;

  Index rows = 0;
  Index cols = 0;
  /// Visits the stored entries, unchecked and in any order.
  std::function<void(Visit)> for_each{};
};

template <class Matrix>
SparseEntries entries_of(const std::shared_ptr<const Matrix>& matrix) {
  return {matrix->rows(), matrix->cols(), [matrix](SparseEntries::Visit visit) {
    for (Index line = 0; line < matrix->outerSize(); ++line) {
      for (typename Matrix::InnerIterator entry(*matrix, line); entry; ++entry) {
        visit(entry.row(), entry.col(), static_cast<double>(entry.value()));
      }
    }
  }};
}

/// Borrows a map or a named matrix. Anything else is evaluated.
template <class Source>
SparseEntries sparse_view(Source&& source) {
  using Matrix = std::remove_cvref_t<Source>;
  using Plain = Eigen::SparseMatrix<typename Matrix::Scalar,
                                    Matrix::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor,
                                    typename Matrix::StorageIndex>;
  if constexpr (std::is_base_of_v<Eigen::SparseMapBase<Matrix, Eigen::ReadOnlyAccessors>, Matrix>) {
    return entries_of(std::make_shared<const Matrix>(source));
  } else if constexpr (std::is_lvalue_reference_v<Source> && std::is_same_v<Matrix, Plain>) {
    return entries_of(std::shared_ptr<const Plain>(std::shared_ptr<void>(), &source));
  } else {
    return entries_of(std::make_shared<const Plain>(std::forward<Source>(source)));
  }
}

template <class Scalar>
SparseEntries entries_of(const Dense<Scalar>& points) {
  return {points.rows, points.cols, [points](SparseEntries::Visit visit) {
    for (Index i = 0; i < points.rows; ++i) {
      for (Index j = 0; j < points.cols; ++j) visit(i, j, points(i, j));
    }
  }};
}

}  // namespace spectral::detail
