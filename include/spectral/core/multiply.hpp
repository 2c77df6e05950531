#pragma once

// The dense product behind neighbour search, Rayleigh-Ritz and k-means. Their operands are thin or
// small, where a general product spends its time repacking them; benchmarks/ compares with Eigen's.

#include <algorithm>
#include <cstring>

#include "spectral/core/run.hpp"
#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// A matrix with any strides.
template <class Real>
struct Strided {
  const Real* data;
  Index rows;
  Index cols;
  Index row_step;
  Index col_step;

  [[nodiscard]] Strided transposed() const { return {data, cols, rows, col_step, row_step}; }
};

template <class Real>
Strided<Real> rows_of(const RowMatrix<Real>& matrix, Index begin, Index end) {
  return {matrix.data() + begin * matrix.cols(), end - begin, matrix.cols(), matrix.cols(), 1};
}

/// Fills `Packs` vectors of `Lanes` columns, `Rows` rows at a time, all held in registers.
template <int Rows, int Packs, int Lanes, class Real>
[[gnu::always_inline]] inline void multiply_panel(const Strided<Real>& a, const Real* b, Real* c,
                                                  Index width) {
  using Lane = Pack<Real, Lanes>;
  for (Index first = 0; first < a.rows; first += Rows) {
    // NOLINTBEGIN(modernize-avoid-c-arrays): a template argument would lose the vector attribute
    const Real* left[std::size_t{Rows}];
    Lane sums[std::size_t{Rows} * Packs] = {};
    Lane right[std::size_t{Packs}];
    // NOLINTEND(modernize-avoid-c-arrays)
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) left[r] = a.data + std::min(first + r, a.rows - 1) * a.row_step;
    for (Index t = 0; t < a.cols; ++t) {
#pragma GCC unroll 2
      for (Index p = 0; p < Packs; ++p) {
        std::memcpy(&right[p], b + t * width + p * Lanes, sizeof(Lane));
      }
#pragma GCC unroll 16
      for (int i = 0; i < Rows * Packs; ++i) {
        sums[i] += right[i % Packs] * left[i / Packs][t * a.col_step];
      }
    }
#pragma GCC unroll 16
    for (Index i = 0; i < Index{Rows} * Packs; ++i) {
      const Index row = std::min(first + i / Packs, a.rows - 1);
      const Lane sum = sums[i];
      std::memcpy(c + row * width + i % Packs * Lanes, &sum, sizeof(Lane));
    }
  }
}

/// c = a b, where b and c are row-major with `width` columns, a multiple of `lanes`.
template <class Real>
void multiply(const Strided<Real>& a, const Real* b, Real* c, Index width) {
  with_widest_vectors([=](auto bytes) {
    constexpr int full = decltype(bytes)::value / int{sizeof(Real)};
    constexpr int rows = decltype(bytes)::value == 64 ? 8 : 4;
    constexpr Index pair = Index{2} * full;
    Index col = 0;
    for (; col + pair <= width; col += pair) {
      multiply_panel<rows, 2, full>(a, b + col, c + col, width);
    }
    if constexpr (full >= lanes) {
      for (; col + full <= width; col += full) {
        multiply_panel<8, 1, full>(a, b + col, c + col, width);
      }
    }
    if constexpr (full > lanes) {
      if (col < width) multiply_panel<8, 1, lanes>(a, b + col, c + col, width);
    }
  });
}

/// A copy that `multiply` accepts on the right: row-major, and widened with zeros.
template <class Real>
Block<Real> padded(const Strided<Real>& matrix) {
  Block<Real> copy(matrix.rows, round_up(matrix.cols, lanes));
  std::fill_n(copy.data(), copy.size(), Real{0});
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index j = 0; j < matrix.cols; ++j) {
      copy(i, j) = matrix.data[i * matrix.row_step + j * matrix.col_step];
    }
  }
  return copy;
}

template <class Real>
Strided<Real> strided(const RowMatrix<Real>& matrix) {
  return rows_of(matrix, 0, matrix.rows());
}

/// The matrix cut or widened to `count` columns. New ones are uninitialised.
template <class Real>
Block<Real> with_columns(Block<Real> matrix, Index count) {
  if (matrix.cols() == count) return matrix;
  Block<Real> other(matrix.rows(), count);
  const Index shared = std::min(count, matrix.cols());
  for (Index i = 0; i < other.rows(); ++i) {
    std::copy_n(matrix.data() + i * matrix.cols(), shared, other.data() + i * count);
  }
  return other;
}

/// a b, for matrices of any width.
template <class Real>
Block<Real> product(const Strided<Real>& a, const Strided<Real>& b) {
  const Block<Real> right = padded(b);
  Block<Real> c(a.rows, right.cols());
  multiply(a, right.data(), c.data(), right.cols());
  return with_columns(std::move(c), b.cols);
}

/// a b on threads, for a right side of any width.
template <class Real>
Block<Real> product(const Strided<Real>& a, const Strided<Real>& b, Run& run) {
  const Block<Real> right = padded(b);
  Block<Real> c(a.rows, right.cols());
  const Index grain = round_up(grain_for(right.size() / (2 * lanes)), lanes);
  run.parallel_for(a.rows, grain, [&](Index begin, Index end) {
    multiply({a.data + begin * a.row_step, end - begin, a.cols, a.row_step, a.col_step},
             right.data(), &c(begin, 0), c.cols());
  });
  return with_columns(std::move(c), b.cols);
}

}  // namespace spectral::detail
