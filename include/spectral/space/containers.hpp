#pragma once

// Points in plain containers, such as a vector of vectors.

#include <ranges>

#include "spectral/space/points.hpp"

namespace spectral {

/// A range of rows, each a range of numbers.
template <class T>
concept RangeOfRows =
    std::ranges::forward_range<T> &&
    std::ranges::forward_range<std::ranges::range_reference_t<T>> &&
    std::is_arithmetic_v<std::ranges::range_value_t<std::ranges::range_reference_t<T>>>;

namespace detail {

/// A copy: in float if the numbers are, and otherwise in double. Throws for a ragged row.
template <RangeOfRows Rows>
auto matrix_of(Rows& rows) {
  using Number = std::ranges::range_value_t<std::ranges::range_reference_t<Rows>>;
  using Scalar = std::conditional_t<std::is_same_v<Number, float>, float, double>;
  Block<Scalar> matrix;
  Index i = 0;
  for (auto&& row : rows) {
    const auto size = static_cast<Index>(std::ranges::distance(row));
    if (i == 0) matrix = allocate<Scalar>(static_cast<Index>(std::ranges::distance(rows)), size);
    if (size != matrix.cols()) {
      fail("row ", i, " has ", size, " numbers but row 0 has ", matrix.cols(),
           "; all rows must have one length");
    }
    Scalar* out = matrix.data() + size * i++;
    for (const Number value : row) *out++ = static_cast<Scalar>(value);
  }
  return matrix;
}

}  // namespace detail
}  // namespace spectral
