#pragma once

// Euclidean distances in high dimension: a cheap bound for all pairs of two groups of points, from
// one matrix product in float, and the exact value for the few pairs that pass it.

#include <bit>
#include <cstring>

#include "spectral/core/multiply.hpp"
#include "spectral/space/norms.hpp"
#include "spectral/space/points.hpp"

namespace spectral::detail {

/// Adds up 16 numbers in halves, which vectorises.
template <class Real>
[[gnu::always_inline]] inline Real folded(std::array<Real, 16> sums) {
#pragma GCC unroll 1
  for (std::size_t c = 0; c < 8; ++c) sums[c] += sums[c + 8];
#pragma GCC unroll 1
  for (std::size_t c = 0; c < 4; ++c) sums[c] += sums[c + 4];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/// The sum of `term(j)` for j below `size`, in an order that is the same on every call.
template <class Real, class Term>
[[gnu::always_inline]] inline Real sum_over(Index size, const Term term) {
  std::array<Real, 16> even{};
  std::array<Real, 16> odd{};
  const auto add = [term](std::array<Real, 16>& sums, Index first) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep
#pragma GCC unroll 2
#endif
    for (Index c = 0; c < 16; ++c) sums.data()[c] += term(first + c);
  };
  Index j = 0;
  for (; j + 32 <= size; j += 32) {
    add(even, j);
    add(odd, j + 16);
  }
  if (j + 16 <= size) add(even, std::exchange(j, j + 16));
  Real rest = 0;
  for (; j < size; ++j) rest += term(j);
#pragma GCC unroll 2
  for (std::size_t c = 0; c < 16; ++c) even[c] += odd[c];
  return rest + folded(even);
}

template <class Scalar>
double squared_distance(const Scalar* a, const Scalar* b, Index size) {
  double total = 0;
  with_widest_vectors([=, &total](auto) {
    total = sum_over<double>(
        size, [=](Index j) { return EuclideanNorm::term(double{a[j]} - double{b[j]}); });
  });
  return total;
}

/// Writes `(row - origin) * scale` in float for each of `rows`, and its squared norm to `norms`.
template <class Scalar>
void shift_rows(Span<const Scalar* const> rows, const Scalar* origin, Scalar scale, Index size,
                float* out, float* norms) {
  with_widest_vectors([=](auto) {
    for (Index r = 0; r < rows.size(); ++r) {
      prefetch(rows[std::min(r + 1 + 256 / size, rows.size() - 1)], size);
      norms[r] = sum_over<float>(size, [=, from = rows[r], to = out + r * size](Index j) {
        const auto value = static_cast<float>(from[j] * scale - origin[j] * scale);
        to[j] = value;
        return value * value;
      });
    }
  });
}

/// A group of points, the columns, packed once and then compared with many others, the rows.
/// Bounds are squared distances times `scale` squared, which is a power of two.
template <class Scalar>
class Tile {
 public:
  /// Measuring from an `origin` near the columns keeps the rounding errors small.
  Tile(Span<const Scalar* const> columns, const Scalar* origin, Index dimensions, Scalar scale)
      : origin_(origin),
        scale_(scale),
        width_(round_up(columns.size(), group)),
        trust_(1 - static_cast<float>(dimensions + 32) * std::numeric_limits<float>::epsilon()),
        packed_(dimensions, width_),
        norms_(width_, std::numeric_limits<float>::quiet_NaN()),
        rows_(batch, dimensions),
        products_(batch, width_) {
    for (Index first = 0; first < columns.size(); first += group) {
      const Index count = std::min(group, columns.size() - first);
      rows_.middleRows(count, group - count).setZero();
      load(columns.slice(first, first + count), &norms_[first]);
      with_widest_vectors(
          [dimensions, width = width_, from = rows_.data(), to = &packed_(0, first)](auto) {
        for (Index j = 0; j < dimensions; ++j) {
          for_columns(group, [=](Index c) { to[j * width + c] = -2 * from[c * dimensions + j]; });
        }
      });
    }
  }

  /// The column count, rounded up. `column_bounds` must have this many entries.
  [[nodiscard]] Index width() const { return width_; }

  /// Calls `pass(r, c, low)` for each pair whose lower bound `low` is at most `row_bounds[r]` or
  /// `column_bounds[c]`. Both may shrink meanwhile. `guard()` lives while a batch is examined.
  template <class Pass, class Guard>
  void compare(Span<const Scalar* const> rows, const float* row_bounds, const float* column_bounds,
               const Pass& pass, const Guard& guard) {
    std::array<float, batch> row_norms{};
    for (Index first = 0; first < rows.size(); first += batch) {
      const Index count = std::min(batch, rows.size() - first);
      load(rows.slice(first, first + count), row_norms.data());
      multiply(rows_of(rows_, 0, count), packed_.data(), products_.data(), width_);
      [[maybe_unused]] const auto held = guard();
      with_widest_vectors([&, first, count, own = row_norms.data()](auto) {
        for (Index start = 0; start < width_; start += group) {
          // Each column gathers a bit for each row that passes, so no lane waits for another.
          std::array<std::uint32_t, group> passed{};
          for (Index r = 0; r < count; ++r) {
#pragma GCC unroll 1
            for (Index c = 0; c < group; ++c) {
              const float low = products_(r, start + c) + (own[r] + norms_[start + c]);
              const float bound = row_bounds[first + r] > column_bounds[start + c]
                                      ? row_bounds[first + r]
                                      : column_bounds[start + c];
              passed.data()[c] |= (0U - std::uint32_t{low <= bound}) & (1U << r);
            }
          }
          for (Index c = 0; c < group; c += 2) {
            for (std::uint64_t bits =
                     passed.data()[c] | (std::uint64_t{passed.data()[c + 1]} << 32U);
                 bits != 0; bits &= bits - 1) {
              const Index r = std::countr_zero(bits) % batch;
              const Index column = start + c + std::countr_zero(bits) / batch;
              pass(first + r, column,
                   std::max(products_(r, column) + (own[r] + norms_[column]), 0.0F));
            }
          }
        }
      });
    }
  }

 private:
  static constexpr Index group = 16;
  static constexpr Index batch = 32;

  // The squared norms are shrunk by more than the product's rounding can add.
  void load(Span<const Scalar* const> points, float* norms) {
    shift_rows(points, origin_, scale_, rows_.cols(), rows_.data(), norms);
    for (Index r = 0; r < points.size(); ++r) norms[r] = trust_ * norms[r] - 1e-30F;
  }

  const Scalar* origin_;
  Scalar scale_;
  Index width_;
  float trust_;
  RowMatrix<float> packed_;
  Array<float> norms_;
  RowMatrix<float> rows_;
  RowMatrix<float> products_;
};

}  // namespace spectral::detail
