#pragma once

#include <algorithm>
#include <cstring>

#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// Sorts a row of at most `Most` entries by counting the smaller keys, which takes no branch.
/// Returns false, with the row as it was, if two keys are equal.
template <int Most, int Bytes>
[[gnu::always_inline]] inline bool sort_by_rank(int* keys, double* values, Index size) {
  std::array<int, Most> old_keys{};
  std::array<double, Most> old_values;
  std::array<int, Most> ranks{};
  for (Index e = 0; e < size; ++e) {
    old_keys.data()[e] = keys[e];
    old_values.data()[e] = values[e];
  }
#ifdef __GNUC__
  constexpr int width = Bytes / int{sizeof(int)};
  for (Index first = 0; first < size; first += width) {
    Pack<int, width> own;
    Pack<int, width> rank{};
    std::memcpy(&own, old_keys.data() + first, sizeof(own));
    for (Index e = 0; e < size; ++e) rank = own > keys[e] ? rank + 1 : rank;
    std::memcpy(ranks.data() + first, &rank, sizeof(rank));
  }
#endif
  Index total = 0;
  for (Index e = 0; e < size; ++e) total += ranks.data()[e];
  if (2 * total != size * (size - 1)) return false;
  for (Index e = 0; e < size; ++e) {
    keys[ranks.data()[e]] = old_keys.data()[e];
    values[ranks.data()[e]] = old_values.data()[e];
  }
  return true;
}

/// Puts the keys in ascending order, and their values with them.
[[gnu::noinline]] inline void sort_row(int* keys, double* values, Index size) {
  if (std::is_sorted(keys, keys + size)) return;
  bool sorted = false;
  with_widest_vectors([=, &sorted](auto bytes) {
    constexpr int usual = 32;     // a small buffer is quicker to clear
    constexpr int longest = 256;  // beyond it, the quadratic count loses to a comparison sort
    constexpr int width = decltype(bytes)::value;
    sorted = size <= usual ? sort_by_rank<usual, width>(keys, values, size)
                           : size <= longest && sort_by_rank<longest, width>(keys, values, size);
  });
  if (sorted) return;
  Array<std::pair<int, double>> entries(size);
  for (Index e = 0; e < size; ++e) entries[e] = {keys[e], values[e]};
  std::sort(entries.begin(), entries.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  for (Index e = 0; e < size; ++e) {
    keys[e] = entries[e].first;
    values[e] = entries[e].second;
  }
}

}  // namespace spectral::detail
