#pragma once

#include <cmath>
#include <memory>

#include "spectral/core/multiply.hpp"
#include "spectral/core/run.hpp"

namespace spectral::detail {

/// A dense matrix that is either borrowed from the caller or kept alive by `owner`.
template <class Scalar>
struct Dense : Strided<Scalar> {
  std::shared_ptr<const void> owner;

  [[nodiscard]] Scalar operator()(Index i, Index j) const {
    return this->data[i * this->row_step + j * this->col_step];
  }
  /// The start of row i, which is contiguous once the matrix has passed `checked_points`.
  [[nodiscard]] const Scalar* row(Index i) const { return this->data + i * this->row_step; }
};

template <class Scalar>
Dense<Scalar> owning(RowMatrix<Scalar> matrix) {
  const auto owner = std::make_shared<const RowMatrix<Scalar>>(std::move(matrix));
  return {strided(*owner), owner};
}

/// Borrows a matrix, map or block. A temporary matrix is taken over, and an expression evaluated.
template <class Source>
auto dense_view(Source&& source) {
  using Matrix = std::remove_cvref_t<Source>;
  using Scalar = typename Matrix::Scalar;
  constexpr bool temporary = !std::is_lvalue_reference_v<Source> &&
                             std::is_base_of_v<Eigen::PlainObjectBase<Matrix>, Matrix>;
  if constexpr (temporary) {
    const auto owner = std::make_shared<const Matrix>(std::forward<Source>(source));
    Dense<Scalar> view = dense_view(*owner);
    view.owner = owner;
    return view;
  } else if constexpr ((Matrix::Flags & Eigen::DirectAccessBit) != 0) {
    return Dense<Scalar>{
        {source.data(), source.rows(), source.cols(), source.rowStride(), source.colStride()},
        nullptr};
  } else {
    return owning<Scalar>(source.matrix());
  }
}

/// The most points of one fit. Points are numbered with `int`, and some arrays hold two for each.
inline constexpr Index most_points = 1'000'000'000;

inline int checked_count(Index points) {
  if (points < 1 || points > most_points) {
    fail("the input has ", points, " rows; it must have from 1 to ", most_points);
  }
  return static_cast<int>(points);
}

/// The largest magnitude in a row, or NaN if the row is not finite.
template <class Scalar>
double magnitude(const Scalar* row, Index size) {
  if (size > lanes) {
    const Eigen::Map<const Eigen::Array<Scalar, Eigen::Dynamic, 1>> values(row, size);
    return values.abs().maxCoeff() + (values * Scalar{0}).sum();
  }
  Scalar largest = 0;
  for (Index j = 0; j < size; ++j) largest = std::max(largest, std::abs(row[j])) + row[j] * 0;
  return largest;
}

/// A row-major copy in which `edit(i, row)` may change each row.
template <class Scalar, class Edit>
Dense<Scalar> copy_of(const Dense<Scalar>& points, Run& run, const Edit& edit) {
  run.require_memory(
      sizeof(Scalar) * static_cast<double>(points.rows) * static_cast<double>(points.cols),
      "a copy of the points", "pass fewer of them");
  RowMatrix<Scalar> copy = allocate<Scalar>(points.rows, points.cols);
  run.parallel_for(points.rows, std::max<Index>(32, grain_for(points.cols)),
                   [&](Index begin, Index end) {
    const Index stripe = points.col_step == 1 ? points.cols : 16;
    for (Index first = 0; first < points.cols; first += stripe) {
      for (Index i = begin; i < end; ++i) {
        for (Index j = first; j < std::min(points.cols, first + stripe); ++j) {
          copy(i, j) = points(i, j);
        }
      }
    }
    for (Index i = begin; i < end; ++i) edit(i, &copy(i, 0));
  });
  return owning(std::move(copy));
}

template <class Scalar>
struct CheckedPoints {
  Dense<Scalar> points;  ///< Finite, with contiguous rows.
  double magnitude;      ///< The largest absolute coordinate.
};

/// Copies the points only if their rows are not contiguous, or if `own` asks for it.
template <class Scalar>
CheckedPoints<Scalar> checked_points(Dense<Scalar> points, bool own, Run& run) {
  if (points.cols < 1) fail("the points have 0 columns; they need at least 1");
  if ((points.col_step != 1 && points.cols > 1) || (own && !points.owner)) {
    points = copy_of(points, run, [](Index, Scalar*) {});
  }
  const Index grain = grain_for(points.cols / 4);
  Array<double> largest(divide_up(points.rows, grain) + 1, 0.0);
  run.parallel_for(points.rows, grain, [&](Index begin, Index end) {
    double most = 0;
    for (Index i = begin; i < end && !std::isnan(most); ++i) {
      most = std::max(magnitude(points.row(i), points.cols), most);
    }
    largest[begin / grain] = most;
  });
  for (Index part = 0; part < largest.size(); ++part) {
    for (Index at = part * grain * points.cols; std::isnan(largest[part]); ++at) {
      const Scalar value = points(at / points.cols, at % points.cols);
      if (!std::isfinite(value)) {
        fail("row ", at / points.cols, ", column ", at % points.cols, " is ", value,
             "; every coordinate must be finite");
      }
    }
  }
  return {points, *std::max_element(largest.begin(), largest.end())};
}

/// The points moved onto the unit sphere.
template <class Scalar>
Dense<Scalar> directions_of(const Dense<Scalar>& points, Run& run) {
  return copy_of(points, run, [&](Index i, Scalar* row) {
    const double largest = magnitude(row, points.cols);
    if (largest == 0) {
      fail("row ", i, " is zero, so it has no direction; the cosine needs one in every row");
    }
    // Two steps keep the squares in range. Exact multiples of a point give the very same row.
    Eigen::Map<Eigen::Array<Scalar, Eigen::Dynamic, 1>> values(row, points.cols);
    values /= static_cast<Scalar>(largest);
    double squares = 0;
    for (Index j = 0; j < points.cols; ++j) squares += double{row[j]} * double{row[j]};
    values *= static_cast<Scalar>(1 / std::sqrt(squares));
  });
}

}  // namespace spectral::detail
