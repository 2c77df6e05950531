#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>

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
  /// The start of row i, which is contiguous once the matrix has passed `contiguous`.
  [[nodiscard]] const Scalar* row(Index i) const { return this->data + i * this->row_step; }
};

template <class Scalar>
Dense<Scalar> owning(Block<Scalar> matrix) {
  const auto owner = std::make_shared<const Block<Scalar>>(std::move(matrix));
  return {strided<Scalar>(*owner), owner};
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

template <class Scalar>
using BitsOf = std::conditional_t<sizeof(Scalar) == 4, std::int32_t, std::int64_t>;

/// The largest magnitude in a row, which is not finite if any value is not. Magnitudes compare as
/// their bits do, whatever the compiler may assume of NaN.
template <class Scalar>
double magnitude(const Scalar* row, Index size) {
  using Bits = BitsOf<Scalar>;
  const auto raise = [row](Bits& most, Index j) SPECTRAL_INLINE_LAMBDA {
    const Bits bits = std::bit_cast<Bits>(row[j]) & std::numeric_limits<Bits>::max();
    most = bits > most ? bits : most;
  };
  Bits largest = 0;
  const Index whole = size < 4 * lanes ? 0 : size / lanes * lanes;
  if (whole > 0) {
    with_widest_vectors([&](auto) {
      std::array<Bits, lanes> most{};
      for (Index first = 0; first < whole; first += lanes) {
        for_columns(lanes,
                    [&](Index c) SPECTRAL_INLINE_LAMBDA { raise(most.data()[c], first + c); });
      }
      largest = *std::max_element(most.begin(), most.end());
    });
  }
  for (Index j = whole; j < size; ++j) raise(largest, j);
  return std::bit_cast<Scalar>(largest);
}

inline void check_coordinate(double value, Index row, Index column) {
  if (!is_finite(value)) {
    fail("row ", row, ", column ", column, " is ", value, "; every coordinate must be finite");
  }
}

template <class Scalar>
double squared_length(const Scalar* row, Index size) {
  double squares = 0;
  for (Index j = 0; j < size; ++j) squares += double{row[j]} * double{row[j]};
  return squares;
}

/// Moves a finite row onto the unit sphere. False if it is zero.
template <class Scalar>
bool normalize(Scalar* row, Index size) {
  const double largest = magnitude(row, size);
  if (largest == 0) return false;
  // Two steps keep the squares in range. Exact multiples of a point give the very same row.
  Eigen::Map<Eigen::Array<Scalar, Eigen::Dynamic, 1>> values(row, size);
  values /= static_cast<Scalar>(largest);
  values *= static_cast<Scalar>(1 / std::sqrt(squared_length(row, size)));
  return true;
}

/// A row-major copy in which `edit(i, row)` may change each row.
template <class Scalar, class Edit>
Dense<Scalar> copy_of(const Dense<Scalar>& points, Run& run, const Edit& edit) {
  run.require_memory(
      sizeof(Scalar) * static_cast<double>(points.rows) * static_cast<double>(points.cols),
      "a copy of the points", "pass fewer of them");
  Block<Scalar> copy = allocate<Scalar>(points.rows, points.cols);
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

/// Copies the points only if their rows are not contiguous, or if `own` asks for it.
template <class Scalar>
Dense<Scalar> contiguous(const Dense<Scalar>& points, bool own, Run& run) {
  if (points.cols < 1) fail("the points have 0 columns; they need at least 1");
  const bool copy = (points.col_step != 1 && points.cols > 1) || (own && !points.owner);
  return copy ? copy_of(points, run, [](Index, Scalar*) {}) : points;
}

/// The largest absolute coordinate of contiguous points. One that is not finite is an error, or if
/// such are `allowed` gives no value.
template <class Scalar>
std::optional<double> checked_magnitude(const Dense<Scalar>& points, bool allowed, Run& run) {
  const Index grain = grain_for(points.cols / 4);
  Array<double> largest(divide_up(points.rows, grain) + 1, 0.0);
  run.parallel_for(points.rows, grain, [&](Index begin, Index end) {
    const Index together = points.row_step == points.cols ? end - begin : 1;
    std::array<double, 2> most{};
    for (Index i = begin; i < end; i += together) {
      most[1] = magnitude(points.row(i), together * points.cols);
      most[0] = magnitude(most.data(), 2);
    }
    largest[begin / grain] = most[0];
  });
  for (Index part = 0; part < largest.size(); ++part) {
    for (Index at = part * grain * points.cols; !is_finite(largest[part]); ++at) {
      if (allowed) return std::nullopt;
      check_coordinate(points(at / points.cols, at % points.cols), at / points.cols,
                       at % points.cols);
    }
  }
  return magnitude(largest.data(), largest.size());
}

}  // namespace spectral::detail
