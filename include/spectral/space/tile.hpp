#pragma once

// Euclidean distances in high dimension: a cheap bound for all pairs of two groups of points, from
// one matrix product in float, and the exact value for the few pairs that pass it.

#include <bit>
#include <cstring>

#include "spectral/core/multiply.hpp"
#include "spectral/space/points.hpp"

namespace spectral::detail {

/// The sum of `term(a_j - b_j)` in double, in an order that is the same on every call.
template <class Scalar, class Term>
[[gnu::always_inline]] inline double sum_of_terms(const Scalar* a, const Scalar* b, Index size, const Term& term) {
  constexpr Index ways = 16;
  std::array<double, ways> sums{};
  double* sum = sums.data();
  Index j = 0;
  for (; j + ways <= size; j += ways) {
#pragma GCC unroll 1
    for (Index c = 0; c < ways; ++c) sum[c] += term(double{a[j + c]} - double{b[j + c]});
  }
  double rest = 0;
  for (; j < size; ++j) rest += term(double{a[j]} - double{b[j]});
  for (Index c = 0; c < 8; ++c) sum[c] += sum[c + 8];
  for (Index c = 0; c < 4; ++c) sum[c] += sum[c + 4];
  return rest + ((sum[0] + sum[2]) + (sum[1] + sum[3]));
}

template <class Scalar>
double squared_distance(const Scalar* a, const Scalar* b, Index size) {
  double total = 0;
  with_widest_vectors([&](auto) { total = sum_of_terms(a, b, size, [](double d) { return d * d; }); });
  return total;
}

/// Writes `(row - origin) * scale` in float and returns its squared norm.
template <class Scalar>
float shifted(const Scalar* row, const Scalar* origin, Scalar scale, Index size, float* out) {
  float total = 0;
  with_widest_vectors([&](auto) {
    constexpr Index ways = 16;
    std::array<float, ways> sums{};
    float* sum = sums.data();
    Index j = 0;
    for (; j + ways <= size; j += ways) {
      std::array<float, ways> values;  // NOLINT(cppcoreguidelines-pro-type-member-init)
#pragma GCC unroll 1
      for (Index c = 0; c < ways; ++c) {
        const float value = values.data()[c] = static_cast<float>(row[j + c] * scale - origin[j + c] * scale);
        sum[c] += value * value;
      }
      std::memcpy(out + j, values.data(), sizeof(values));
    }
    float rest = 0;
    for (; j < size; ++j) {
      out[j] = static_cast<float>(row[j] * scale - origin[j] * scale);
      rest += out[j] * out[j];
    }
    for (Index c = 0; c < 8; ++c) sum[c] += sum[c + 8];
    for (Index c = 0; c < 4; ++c) sum[c] += sum[c + 4];
    total = rest + ((sum[0] + sum[2]) + (sum[1] + sum[3]));
  });
  return total;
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
        trust_(1 - static_cast<float>(dimensions / 2 + 16) * std::numeric_limits<float>::epsilon() * 2),
        packed_(dimensions, width_),
        norms_(width_, std::numeric_limits<float>::quiet_NaN()),
        rows_(batch, dimensions),
        products_(batch, width_) {
    for (Index first = 0; first < width_; first += group) {
      for (Index c = 0; c < group; ++c) {
        if (first + c < columns.size()) {
          norms_[first + c] = load(columns[first + c], c);
        } else {
          rows_.row(c).setZero();
        }
      }
      for (Index j = 0; j < dimensions; ++j) {
        for (Index c = 0; c < group; ++c) packed_(j, first + c) = -2 * rows_(c, j);
      }
    }
  }

  /// The column count, rounded up. `column_bounds` must have this many entries.
  [[nodiscard]] Index width() const { return width_; }

  /// Calls `pass(r, c, low)` for each pair whose lower bound `low` is at most `row_bound(r)` or
  /// `column_bounds[c]`. Both may shrink meanwhile. `guard()` lives while a batch is examined.
  template <class RowBound, class Pass, class Guard>
  void compare(Span<const Scalar* const> rows, const RowBound& row_bound, const float* column_bounds, const Pass& pass, const Guard& guard) {
    std::array<float, batch> row_norms{};
    for (Index first = 0; first < rows.size(); first += batch) {
      const Index count = std::min(batch, rows.size() - first);
      for (Index r = 0; r < count; ++r) row_norms.data()[r] = load(rows[first + r], r);
      multiply(rows_of(rows_, 0, count), packed_.data(), products_.data(), width_);
      [[maybe_unused]] const auto held = guard();
      with_widest_vectors([&](auto bytes) {
        for (Index r = 0; r < count; ++r) {
          const float own = row_norms.data()[r];
          float* low = &products_(r, 0);
          for (Index start = 0; start < width_; start += 4 * group) {
            const float bound = row_bound(first + r);
            std::uint64_t passed = 0;
            for (Index at = start; at < std::min(width_, start + 4 * group); at += group) {
              passed |= std::uint64_t{screen(low + at, own, &norms_[at], bound, column_bounds + at)} << (at - start);
            }
            for (; passed != 0; passed &= passed - 1) {
              const Index c = start + std::countr_zero(passed);
              pass(first + r, c, std::max(low[c], 0.0F), bytes);
            }
          }
        }
      });
    }
  }

 private:
  static constexpr Index group = 16;
  static constexpr Index batch = 64;

  // Returns the squared norm, shrunk by more than the product's rounding can add.
  float load(const Scalar* point, Index slot) {
    return trust_ * shifted(point, origin_, scale_, rows_.cols(), &rows_(slot, 0)) - 1e-30F;
  }

  // Turns a group of products into lower bounds, and returns a bit for each that passes.
  [[gnu::always_inline]] static std::uint32_t screen(float* __restrict low, float own, const float* norms, float bound, const float* bounds) {
    static constexpr std::array<std::uint32_t, group> bit{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    std::uint32_t passed = 0;
#pragma GCC unroll 1
    for (std::size_t c = 0; c < group; ++c) {
      low[c] += own + norms[c];
      passed |= bit[c] & (0U - (std::uint32_t{low[c] <= bound} | std::uint32_t{low[c] <= bounds[c]}));
    }
    return passed;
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
