#pragma once

#include "spectral/core/multiply.hpp"
#include "spectral/space/cells/address.hpp"

namespace spectral::detail {

/// Makes the rows orthonormal, each against those before it. One that they span becomes zero.
inline void orthonormalize(RowMatrix<float>& rows) {
  constexpr float rounding = 1e-4F;
  with_widest_vectors([count = rows.rows(), size = rows.cols(), data = rows.data()](auto) {
    const auto dot = [size](const float* a, const float* b) SPECTRAL_INLINE_LAMBDA {
      return fold_over<float>(size, [=](Index j) { return a[j] * b[j]; });
    };
    for (Index r = 0; r < count; ++r) {
      float* row = data + r * size;
      const float before = std::sqrt(dot(row, row));
      for (Index earlier = 0; earlier < r; ++earlier) {
        const float* axis = data + earlier * size;
        for_each_index(size,
                       [=, overlap = dot(row, axis)](Index j) { row[j] -= overlap * axis[j]; });
      }
      const float length = std::sqrt(dot(row, row));
      for_each_index(size, [=, factor = length > rounding * before ? 1 / length : 0](Index j) {
        row[j] *= factor;
      });
    }
  });
}

/// About the first `count` principal axes of the rows' directions, a column each. `count` is a
/// multiple of `lanes`, and at most the number of rows.
inline Block<float> principal_axes(Block<float> rows, Index count, Run& run) {
  constexpr int steps = 3;  // of orthogonal iteration; any orthonormal axes would give right bounds
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i).normalize();
  Block<float> axes = rows.topRows(count);
  for (int step = 0; step < steps; ++step) {
    const Block<float> along = product(strided(rows), strided(axes).transposed(), run);
    axes = product(strided(along).transposed(), strided(rows), run);
    orthonormalize(axes);
  }
  return padded(strided(axes).transposed());
}

}  // namespace spectral::detail
