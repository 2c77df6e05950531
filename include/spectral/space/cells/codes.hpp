#pragma once

#include "spectral/core/aligned.hpp"
#include "spectral/space/cells/dots.hpp"
#include "spectral/space/cells/scaler.hpp"

namespace spectral::detail {

/// Vectors rounded to small integers times a step of their own, and packed in panels.
class Codes {
 public:
  /// The vectors that one call of `write` stored.
  struct Block {
    [[nodiscard]] Index panels() const { return divide_up(size, panel_size); }

    const CodeLine* lines = nullptr;
    const float* steps = nullptr;
    const float* norms = nullptr;  ///< Squared, before rounding.
    Index size = 0;
    float error = 0;  ///< Rounding moved no vector by more than this share of its length.
  };

  Codes() = default;
  Codes(Index panels, Index dimensions, Precision precision)
      : precision_(precision),
        depth_(lines_for(dimensions, precision)),
        lines_(panels * depth_),
        steps_(panels * panel_size),
        norms_(panels * panel_size) {}

  static Index lines_for(Index dimensions, Precision precision) {
    return 1 + divide_up(dimensions, precision == Precision::shorts ? 2 : 4);
  }

  /// Stores `points` less `origin`, from the panel `first` on.
  Block write(Index first, Addresses points, const double* origin, const Scaler& scaler) {
    Block block{&lines_[first * depth_], &steps_[first * panel_size], &norms_[first * panel_size],
                points.size()};
    const Index last = first + block.panels() - 1;
    std::fill_n(&lines_[last * depth_], depth_, CodeLine{});
    std::fill_n(&steps_[last * panel_size], panel_size, 0.0F);
    std::fill_n(&norms_[last * panel_size], panel_size, 0.0F);
    const Index width = round_up(scaler.dimensions(), panel_size);
    Array<float> values(width * std::min(panel_size, points.size()), 0.0F);
    Array<std::int32_t> digits(width);
    for (Index i = 0; i < points.size(); i += panel_size) {
      const Addresses some = points.slice(i, std::min(i + panel_size, points.size()));
      const Index slot = first * panel_size + i;
      scaler.shift(some, origin, values.data(), width, &norms_[slot]);
      with_widest_vectors([&](auto) {
        for (Index r = 0; r < some.size(); ++r) {
          block.error =
              std::max(block.error, round({&values[r * width], width}, slot + r, digits.data()));
          pack(digits.data(), slot + r);
        }
      });
    }
    return block;
  }

  /// A vector with a smaller squared norm is stored as zero.
  static constexpr float negligible = 1e-30F;

 private:
  // The highest digit, and the greatest length at which dot products fit their sums. Two products
  // of small bytes, one side biased, must fit 16 bits too.
  static constexpr std::pair<float, float> range_of(Precision precision) {
    if (precision == Precision::small_bytes) return {78.0F, 181.0F};
    return {precision == Precision::bytes ? 127.0F : 32767.0F, 46000.0F};
  }

  // Returns the relative error.
  [[gnu::always_inline]] float round(Span<const float> values, Index slot, std::int32_t* digits) {
    const auto [highest, longest_rounded] = range_of(precision_);
    const float longest = longest_rounded - std::sqrt(static_cast<float>(values.size())) / 2;
    const auto largest = fold_over<float>(values.size(), [=](Index j) {
      return std::abs(values[j]);
    }, [](float a, float b) { return a > b ? a : b; });
    const bool zero = norms_[slot] < negligible;
    const float step = std::max(largest / highest, std::sqrt(norms_[slot]) / longest);
    const float per_step = zero ? 0 : 1 / step;
    steps_[slot] = step;
    const auto missed = fold_over<float>(values.size(), [=](Index j) {
      const float exact = values[j] * per_step;
      digits[j] = static_cast<std::int32_t>(exact + std::copysign(0.5F, exact));
      return (exact - static_cast<float>(digits[j])) * (exact - static_cast<float>(digits[j]));
    });
    return zero ? 0 : std::sqrt(missed / norms_[slot]) * step;
  }

  // Coordinates that share a word lie far apart, so that whole vectors of words are made at once.
  [[gnu::always_inline]] void pack(std::int32_t* digits, Index slot) {
    const Index words = depth_ - 1;
    CodeLine* lines = &lines_[slot / panel_size * depth_];
    std::int32_t bias = 0;
    if (precision_ != Precision::shorts) {
      const auto sum = fold_over<int>(4 * words, [=](Index j) { return digits[j]; });
      bias = static_cast<std::int32_t>(-std::int64_t{sum} * byte_bias);
      if (precision_ == Precision::small_bytes) bias &= 65535;
      for_each_index(words, [=](Index j) {
        digits[j] = (digits[j] & 255) | (digits[j + words] & 255) << 8 |
                    (digits[j + 2 * words] & 255) << 16 | digits[j + 3 * words] << 24;
      });
    } else {
      for_each_index(words,
                     [=](Index j) { digits[j] = (digits[j] & 65535) | digits[j + words] << 16; });
    }
    lines[0].data()[slot % panel_size] = bias;
    for (Index j = 0; j < words; ++j) lines[j + 1].data()[slot % panel_size] = digits[j];
  }

  Precision precision_ = Precision::shorts;
  Index depth_ = 0;
  Aligned<CodeLine> lines_;
  Array<float> steps_;
  Array<float> norms_;
};

}  // namespace spectral::detail
