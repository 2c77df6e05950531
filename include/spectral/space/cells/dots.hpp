#pragma once

// Dot products of small integers. One instruction multiplies four times as many bytes as floats,
// or twice as many shorts. Compilers do not find these instructions on their own.

#include <cstring>

#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// Points are packed in panels of this many.
inline constexpr Index panel_size = 16;

/// 32 bits for each point of a panel. A panel's first line holds what undoes `byte_bias`,
/// and each of the others holds four coordinates in bytes, or two in shorts.
using CodeLine = std::array<std::int32_t, panel_size>;

/// `small_bytes` are for processors that can add up products of bytes only in 16 bits. Those sums
/// wrap around, which does no harm, as the vectors are so short that a whole product fits.
enum class Precision : std::uint8_t { bytes, small_bytes, shorts };

/// The instruction for bytes takes one side unsigned, so this is added to it.
inline constexpr int byte_bias = 128;

/// One point or all points of the panel `rows`, with `panels` panels of `columns`.
struct DotTask {
  static constexpr Index all = -1;

  const CodeLine* rows;
  Index row;
  const CodeLine* columns;
  Index panels;
  Index lines;    ///< In each panel.
  CodeLine* out;  ///< A line for each row, for one panel of columns after another.
};

using DotKernel = void (*)(const DotTask&);

inline void portable_dots(const DotTask& task) {
  const Index rows = task.row == DotTask::all ? panel_size : 1;
  const Index top = std::max<Index>(task.row, 0);
  for (Index at = 0; at < task.panels * rows; ++at) {
    CodeLine sums{};
    for (Index j = 1; j < task.lines; ++j) {
      std::array<std::int16_t, 2> row;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      std::array<std::int16_t, 2 * panel_size>
          column;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      std::memcpy(row.data(), task.rows[j].data() + top + at % rows, sizeof(row));
      std::memcpy(column.data(), task.columns[at / rows * task.lines + j].data(), sizeof(column));
      for (std::size_t c = 0; c < panel_size; ++c) {
        sums[c] += row[0] * column[2 * c] + row[1] * column[2 * c + 1];
      }
    }
    task.out[at] = sums;
  }
}

#if defined(__GNUC__) && defined(__x86_64__)

/// Keeps the sums of `Rows` rows with `Panels` panels in registers.
template <class Step, int Rows, int Panels>
[[gnu::always_inline]] inline void dots_in_blocks(const DotTask task, Index begin, Index end) {
  constexpr Index rows = Rows == 1 ? 1 : panel_size;
  const Index top = Rows == 1 ? task.row : 0;
  using Lane = Pack<std::int32_t, Step::width>;
  constexpr int parts = panel_size / Step::width;
  constexpr int packs = Panels * parts;
  for (Index first = begin; first < end; first += Panels) {
    const auto panel_of = [=](int pack) { return first + pack / parts; };
    for (Index row = 0; row < rows; row += Rows) {
      // NOLINTBEGIN(modernize-avoid-c-arrays): a template argument would lose the vector attribute
      Lane sums[std::size_t{Rows} * packs];
      Lane right[std::size_t{packs}];
      // NOLINTEND(modernize-avoid-c-arrays)
      Lane left;
#pragma GCC unroll 16
      for (int i = 0; i < Rows * packs; ++i)
        Step::spread(sums[i], task.rows[0].data()[top + row + i / packs]);
      for (Index j = 1; j < task.lines; ++j) {
#pragma GCC unroll 4
        for (int p = 0; p < packs; ++p) {
          const CodeLine& line = task.columns[panel_of(p) * task.lines + j];
          std::memcpy(&right[p], line.data() + p % parts * Step::width, sizeof(Lane));
          if constexpr (Step::precision != Precision::shorts)
            right[p] ^= static_cast<std::int32_t>(byte_bias * 0x01010101U);
        }
#pragma GCC unroll 16
        for (int i = 0; i < Rows * packs; ++i) {
          if (i % packs == 0) Step::spread(left, task.rows[j].data()[top + row + i / packs]);
          Step::add(sums[i], right[i % packs], left);
        }
      }
#pragma GCC unroll 16
      for (int i = 0; i < Rows * packs; ++i) {
        Lane sum = sums[i];
        if constexpr (Step::precision == Precision::small_bytes) {
          sum = ((sum << 16) + (sum & -65536)) >> 16;  // the sum of both halves, with its sign
        }
        CodeLine& line = task.out[panel_of(i % packs) * rows + row + i / packs];
        std::memcpy(line.data() + i % parts * Step::width, &sum, sizeof(Lane));
      }
    }
  }
}

template <class Step>
[[gnu::always_inline]] inline void dots_with(const DotTask& task) {
  // Several panels at once need fewer loads, and the 32 registers that come with the widest
  // vectors.
  const auto in_blocks = [&]<int Rows, int Panels>() SPECTRAL_INLINE_LAMBDA {
    const Index whole = Panels > 1 ? task.panels / Panels * Panels : 0;
    if constexpr (Panels > 1) dots_in_blocks<Step, Rows, Panels>(task, 0, whole);
    dots_in_blocks<Step, Rows, 1>(task, whole, task.panels);
  };
  if (task.row != DotTask::all) return in_blocks.template operator()<1, Step::width / 4>();
  in_blocks.template operator()<Step::width / 2, Step::width / 8>();
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and string literals
// Assembly, because <immintrin.h> takes longer to compile than the whole search. `code` adds the
// products of %2 and %3 to %0, and may use %1. `reg` is the class of its registers.
#define SPECTRAL_DOT_KERNEL(Name, features, Width, Kind, reg, code)                      \
  struct Name {                                                                          \
    static constexpr int width = Width;                                                  \
    static constexpr Precision precision = Precision::Kind;                              \
    using Lane = Pack<std::int32_t, width>;                                              \
    [[gnu::target(features)]] static void spread(Lane& lane, const std::int32_t& word) { \
      Lane all;                                                                          \
      __asm__("vpbroadcastd %1, %0" : "=" reg(all) : "m"(word));                         \
      lane = all;                                                                        \
    }                                                                                    \
    [[gnu::target(features)]] static void add(Lane& sum, const Lane& a, const Lane& b) { \
      Lane total = sum;                                                                  \
      Lane spare;                                                                        \
      __asm__(code : "+" reg(total), "=" reg(spare) : reg(a), reg(b));                   \
      sum = total;                                                                       \
    }                                                                                    \
    [[gnu::target(features), gnu::flatten]] static void run(const DotTask& task) {       \
      dots_with<Name>(task);                                                             \
    }                                                                                    \
  }

SPECTRAL_DOT_KERNEL(WideBytes, "avx512f", 16, bytes, "v", "vpdpbusd %3, %2, %0");
SPECTRAL_DOT_KERNEL(NarrowBytes, "avx2", 8, bytes, "x", "%{vex%} vpdpbusd %3, %2, %0");
SPECTRAL_DOT_KERNEL(SmallBytes, "avx2", 8, small_bytes, "x",
                    "vpmaddubsw %3, %2, %1; vpaddw %1, %0, %0");
SPECTRAL_DOT_KERNEL(WideShorts, "avx512f", 16, shorts, "v", "vpdpwssd %3, %2, %0");
SPECTRAL_DOT_KERNEL(NarrowShorts, "avx2", 8, shorts, "x", "vpmaddwd %3, %2, %1; vpaddd %1, %0, %0");
#undef SPECTRAL_DOT_KERNEL
// NOLINTEND(bugprone-macro-parentheses)

#endif

/// The kernels that this processor can run, fastest first. There may be none for bytes.
inline Array<DotKernel> dot_kernels(Precision precision) {
  [[maybe_unused]] const bool bytes = precision == Precision::bytes;
  const bool shorts = precision == Precision::shorts;
  Array<DotKernel> kernels;
#if defined(__GNUC__) && defined(__x86_64__)
  const bool vnni = has_avx512() && __builtin_cpu_supports("avx512vnni");
  if (bytes && vnni) kernels.push_back(WideBytes::run);
  if (bytes && has_avx2() && __builtin_cpu_supports("avxvnni")) kernels.push_back(NarrowBytes::run);
  if (precision == Precision::small_bytes && has_avx2()) kernels.push_back(SmallBytes::run);
  if (shorts && vnni) kernels.push_back(WideShorts::run);
  if (shorts && has_avx2()) kernels.push_back(NarrowShorts::run);
#endif
  if (shorts) kernels.push_back(portable_dots);
  return kernels;
}

}  // namespace spectral::detail
