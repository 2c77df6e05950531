#pragma once

// Squared distances of all pairs of two blocks of points, from their codes. For a column a + r and
// a row b + s, with t = b - a between the origins, that is r² + s² + t² - 2 rs - 2 rt + 2 st.

#include <bit>

#include "spectral/space/cells/codes.hpp"

namespace spectral::detail {

/// One block, the columns, compared with others, a panel of rows at a time.
class Tile {
 public:
  /// A pair whose `value` is within the bound of its row, or of its column.
  struct Hit {
    int column;
    std::uint8_t row;  ///< In its panel.
    bool for_column;
    float value;
  };

  /// The values are lower bounds if `rigorous`, and otherwise estimates.
  Tile(const Codes::Block& columns, Index dimensions, Precision precision, bool rigorous)
      : columns_(columns),
        dimensions_(dimensions),
        lines_(Codes::lines_for(dimensions, precision)),
        kernel_(dot_kernels(precision)[0]),
        rigorous_(rigorous),
        dots_(columns.panels() * panel_size),
        column_terms_(columns.panels() * panel_size),
        column_bounds_(column_terms_.size(), lowest),
        hits_(2 * panel_size * column_terms_.size()) {}

  /// Turns to `rows`. `offset` holds their origin less the columns', or is empty if that is zero.
  void face(const Codes::Block& rows, const Codes::Block& offset = {}) {
    rows_ = rows;
    // A dot product is off by twice the error times both lengths. Shrinking the squares covers it.
    const float error = std::max({rows.error, columns_.error, offset.error});
    const float rounding = static_cast<float>(dimensions_ + 512) * 0x1p-26F;
    const float products = offset.size == 0 ? 1 : 2;
    trust_ = rigorous_ ? 1 - products * (error * (2 + error) + rounding) : 1;
    row_terms_.resize(rows.panels() * panel_size);
    write_terms(rows, offset, 2, -1e8F * Codes::negligible, row_terms_);
    write_terms(columns_, offset, -2, offset.size == 0 ? 0 : trust_ * offset.norms[0],
                column_terms_);
  }

  /// How far a value may be below the truth.
  [[nodiscard]] float doubt(Index row, Index column) const {
    return 2 * (1 - trust_) * (rows_.norms[row] + columns_.norms[column]);
  }

  /// The costly step, for the panel of rows from `first` on.
  void multiply(Index first) {
    first_ = first;
    kernel_({rows_.lines + first / panel_size * lines_, DotTask::all, columns_.lines,
             columns_.panels(), lines_, dots_.data()});
  }

  /// The hits of that panel. There is a bound for each row and for each column, or else null.
  Span<Hit> hits(const float* row_bounds, const float* column_bounds) {
    std::array<Row, panel_size> rows;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (Index r = 0; r < panel_size; ++r) {
      const bool bounded = row_bounds != nullptr && first_ + r < rows_.size;
      rows.data()[r] = row_at(first_ + r, bounded ? row_bounds[first_ + r] : lowest);
    }
    if (column_bounds != nullptr) std::copy_n(column_bounds, columns_.size, column_bounds_.data());
    Hit* end = hits_.data();
    with_widest_vectors([&](auto) {
      Hit* next = end;
      for (Index start = 0; start < columns_.size; start += panel_size) {
        next = sift(start, rows.data(), next);
      }
      end = next;
    });
    return {hits_.data(), end - hits_.data()};
  }

  /// Gives the hits of another tile, in the panel from `first` on, the values of this one. A pair
  /// costs as much as a column does in `multiply`.
  void revalue(Index first, Span<Hit> pairs) const {
    // A pair that is a hit for both its points comes twice, with no other column between.
    std::array<std::pair<int, float>, panel_size> known;
    known.fill({-1, 0.0F});
    for (Hit& pair : pairs) {
      auto& [column, value] = known.data()[pair.row];
      if (std::exchange(column, pair.column) != pair.column) {
        CodeLine dots;
        kernel_({rows_.lines + first / panel_size * lines_, pair.row,
                 columns_.lines + column / panel_size * lines_, 1, lines_, &dots});
        value = value_of(dots.data()[column % panel_size], columns_.steps[column],
                         column_terms_[column], row_at(first + pair.row, lowest));
      }
      pair.value = value;
    }
  }

 private:
  struct Row {
    float step;
    float term;
    float bound;
  };

  static constexpr float lowest = std::numeric_limits<float>::lowest();

  [[nodiscard]] Row row_at(Index row, float bound) const {
    return {-2 * rows_.steps[row], row_terms_[row], bound};
  }

  [[gnu::always_inline]] static float value_of(int dot, float step, float term, const Row& row) {
    return static_cast<float>(dot) * step * row.step + term + row.term;
  }

  // What each point of `block` adds to all of its pairs. The padding passes no bound.
  void write_terms(const Codes::Block& block, const Codes::Block& offset, float factor, float plus,
                   Array<float>& terms) {
    sideways_.resize(block.panels());
    if (offset.size == 0) {
      std::fill(sideways_.begin(), sideways_.end(), CodeLine{});
    } else {
      kernel_({offset.lines, 0, block.lines, block.panels(), lines_, sideways_.data()});
      factor *= offset.steps[0];
    }
    for (Index p = 0; p < block.panels(); ++p) {
      for_columns(panel_size,
                  [=, trust = trust_, dots = sideways_[p].data(), to = terms.data()](Index c) {
        const Index i = p * panel_size + c;
        to[i] =
            trust * block.norms[i] + plus + factor * block.steps[i] * static_cast<float>(dots[c]);
      });
    }
    std::fill(terms.begin() + block.size, terms.end(), 1.6F * Scaler::beyond);
  }

  // Each column gathers a bit for each hit, so that no lane waits for another.
  [[gnu::always_inline]] Hit* sift(Index start, const Row* rows, Hit* next) const {
    std::array<float, panel_size * panel_size>
        values;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::array<std::uint32_t, panel_size> passed{};
    const CodeLine* dots = &dots_[start];
    const float* steps = columns_.steps + start;
    const float* terms = &column_terms_[start];
    const float* bounds = &column_bounds_[start];
#pragma GCC unroll 2
    for (Index r = 0; r < panel_size; ++r) {
      const Row row = rows[r];
#pragma GCC unroll 1
      for (Index c = 0; c < panel_size; ++c) {
        const float value = value_of(dots[r].data()[c], steps[c], terms[c], row);
        values.data()[r * panel_size + c] = value;
        passed.data()[c] |= ((0U - std::uint32_t{value <= row.bound}) & bit.data()[r]) |
                            ((0U - std::uint32_t{value <= bounds[c]}) & bit.data()[r + panel_size]);
      }
    }
    std::uint32_t busy = 0;
#pragma GCC unroll 1
    for (std::size_t c = 0; c < panel_size; ++c)
      busy |= (0U - std::uint32_t{passed[c] != 0}) & bit[c];
    for (; busy != 0; busy &= busy - 1) {
      const int c = std::countr_zero(busy);
      for (std::uint32_t bits = passed.data()[c]; bits != 0; bits &= bits - 1) {
        const auto at = static_cast<unsigned>(std::countr_zero(bits));
        *next++ = {static_cast<int>(start) + c, static_cast<std::uint8_t>(at % panel_size),
                   at >= panel_size, values.data()[at % panel_size * panel_size + c]};
      }
    }
    return next;
  }

  // A table, as a vector loop can load a bit but not always shift one.
  static constexpr auto bit = [] {
    std::array<std::uint32_t, 32> bits{};
    for (std::size_t c = 0; c < bits.size(); ++c) bits[c] = 1U << c;
    return bits;
  }();

  Codes::Block columns_;
  Codes::Block rows_;
  Index dimensions_;
  Index lines_;
  DotKernel kernel_;
  bool rigorous_;
  float trust_ = 1;
  Index first_ = 0;
  Aligned<CodeLine> dots_;
  Array<CodeLine> sideways_;
  Array<float> row_terms_;
  Array<float> column_terms_;
  Array<float> column_bounds_;
  Array<Hit> hits_;
};

}  // namespace spectral::detail
