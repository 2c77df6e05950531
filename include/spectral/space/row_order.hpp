#pragma once

// One sort brings equal rows together and, in low dimension, near rows too.

#include <algorithm>
#include <array>
#include <bit>

#include "spectral/core/random.hpp"
#include "spectral/space/points.hpp"
#include "spectral/space/sparse/rows.hpp"

namespace spectral::detail {

/// Up to this many columns, rows are put in the order of a space-filling curve.
inline constexpr Index most_ordered_columns = 8;

/// A 32-bit key above a row number.
using KeyedRow = std::uint64_t;

inline int row_of(KeyedRow item) { return static_cast<int>(item & 0xffffffffU); }

/// Radix sort by key: the top byte splits the work, and each part is then sorted in the cache.
inline void sort_by_key(Array<KeyedRow>& items, Run& run) {
  const auto pass = [](Span<const KeyedRow> from, KeyedRow* to, unsigned shift) {
    std::array<Index, 257> ends{};
    for (const KeyedRow item : from) ++ends[((item >> shift) & 255U) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    const std::array<Index, 257> starts = ends;
    for (const KeyedRow item : from) to[ends[(item >> shift) & 255U]++] = item;
    return starts;
  };
  Array<KeyedRow> spare(items.size());
  const std::array<Index, 257> starts = pass(items, spare.data(), 56);
  run.parallel_for(256, items.size() < 8192 ? 256 : 1, [&](Index begin, Index end) {
    for (const Index* start = starts.data() + begin; start < starts.data() + end; ++start) {
      const Span<KeyedRow> part = Span<KeyedRow>(spare).slice(start[0], start[1]);
      const Span<KeyedRow> home = Span<KeyedRow>(items).slice(start[0], start[1]);
      if (part.size() < 64) {
        std::sort(home.begin(), std::copy(part.begin(), part.end(), home.begin()));
        continue;
      }
      pass(part, home.data(), 32);
      pass(home, part.data(), 40);
      pass(part, home.data(), 48);
    }
  });
}

/// Position along a Z-shaped curve through the box that holds the bulk of the points.
template <class Scalar>
class CurveKey {
 public:
  explicit CurveKey(const Dense<Scalar>& points)
      : dimensions_(points.cols),
        low_(points.cols),
        bits_(32 / static_cast<unsigned>(points.cols)) {
    const Array<int> sample = Random(0).sample(points.rows, 512);
    Array<double> values(sample.size());
    const auto margin = values.begin() + values.size() / 256;
    double width = 0;
    for (Index j = 0; j < dimensions_; ++j) {
      for (Index s = 0; s < sample.size(); ++s) values[s] = points(sample[s], j);
      std::nth_element(values.begin(), margin, values.end());
      low_[j] = *margin;
      std::nth_element(values.begin(), margin, values.end(), std::greater{});
      width = std::max(width, *margin - low_[j]);
    }
    for (double& low : low_) low -= width / 2;
    scale_ = width > 1e-290 ? std::ldexp(0.5 / width, static_cast<int>(bits_)) : 0;
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (unsigned bit = 0; bit < 8; ++bit) {
        spread_[byte] |= std::uint64_t{(byte >> bit) & 1U} << (bit * dimensions_);
      }
    }
  }

  std::uint64_t operator()(const Scalar* row) const {
    const auto last = static_cast<double>((std::uint64_t{1} << bits_) - 1);
    std::uint64_t key = 0;
    for (Index j = 0; j < dimensions_; ++j) {
      const auto cell =
          static_cast<std::uint32_t>(std::min(last, std::max(0.0, (row[j] - low_[j]) * scale_)));
      for (unsigned bit = 0; bit < bits_; bit += 8) {
        key |= spread_[(cell >> bit) & 255U] << (bit * dimensions_ + j);
      }
    }
    return key << (32 - bits_ * dimensions_);
  }

 private:
  Index dimensions_;
  Array<double> low_;
  unsigned bits_;
  double scale_ = 0;
  std::array<std::uint64_t, 256> spread_{};
};

/// The bits of a value, with one pattern for both zeros.
template <class Scalar>
BitsOf<Scalar> value_bits(Scalar value) {
  const auto bits = std::bit_cast<BitsOf<Scalar>>(value);
  return std::is_floating_point_v<Scalar> && bits == std::numeric_limits<BitsOf<Scalar>>::min()
             ? 0
             : bits;
}

template <class Scalar>
std::uint64_t hash_key(const Scalar* row, Index size) {
  // Rows with one key are compared whole, so a long row is hashed on a part of it.
  std::uint64_t hash = 0;
  for (Index j = 0; j < size; j += 1 + size / 64) {
    hash = (std::rotl(hash, 23) ^ static_cast<std::uint64_t>(value_bits(row[j]))) *
           0x9e3779b97f4a7c15U;
  }
  return scramble(hash) >> 32U;
}

template <class Scalar>
std::uint64_t hash_key(const SparseRow<Scalar>& row) {
  return hash_key(row.terms.data(), row.terms.size()) ^ hash_key(row.values, row.terms.size());
}

/// The rows below `count`, ordered by `key(row)`, which has 32 bits.
template <class Key>
Array<KeyedRow> sorted_by(Index count, const Key& key, Run& run) {
  Array<KeyedRow> items(count);
  run.parallel_for(count, grain_for(8), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) items[i] = (key(i) << 32U) | static_cast<std::uint64_t>(i);
  });
  sort_by_key(items, run);
  return items;
}

/// Finite rows of low dimension in an order in which equal ones are adjacent, and near ones close.
template <class Scalar>
Array<KeyedRow> sorted_along_curve(const Dense<Scalar>& points, Run& run) {
  const CurveKey<Scalar> curve(points);
  return sorted_by(points.rows, [&](Index i) { return curve(points.row(i)); }, run);
}

}  // namespace spectral::detail
