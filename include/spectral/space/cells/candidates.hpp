#pragma once

#include <bit>
#include <cstring>

#include "spectral/space/cells/tile.hpp"

namespace spectral::detail {

/// For each place, the places offered with the lowest values, in order. The order of the offers
/// cannot change a list, so neither can the thread count.
class Candidates {
 public:
  /// A value above a place. Read as a double, it sorts the same way with vector min and max.
  using Entry = double;
  static constexpr Entry vacant =
      std::bit_cast<Entry>(std::uint64_t{std::bit_cast<std::uint32_t>(Scaler::beyond)} << 32U);

  static Entry entry_of(float value, Index place) {
    // A zero would make the double subnormal, which some programs have their processor flush.
    const auto bits = std::bit_cast<std::uint32_t>(value - 1e-30F);
    return std::bit_cast<Entry>((std::uint64_t{bits} << 32U) | static_cast<std::uint64_t>(place));
  }
  static float value_of(Entry entry) {
    return std::bit_cast<float>(
        static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(entry) >> 32U));
  }
  static int place_of(Entry entry) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(entry) & 0xffffffffU);
  }

  /// Keeps a few more than `count`, so that the last can vouch for the others.
  Candidates(Index places, int count)
      : kept_(count + 3 + count / 16),
        head_(kept_ > 40 ? 2 * lanes : 0),
        stride_(head_ + round_up(kept_, lanes)),
        entries_(places * stride_),
        waiting_(places),
        bounds_(places) {}

  /// Must come before any other use of the place.
  void clear(Index place) {
    std::fill_n(std::fill_n(list(place) - head_, head_, lowest), stride_ - head_, vacant);
    waiting_[place] = 0;
    bounds_[place] = Scaler::beyond;
  }

  /// Up to date after `flush`.
  Span<const Entry> operator[](Index place) const { return {list(place), kept_}; }

  /// For each list from `place` on, a value that no later entry will exceed: after `flush`, its
  /// last.
  [[nodiscard]] const float* bounds(Index place) const { return &bounds_[place]; }

  /// Takes the hits of a tile whose rows and columns have the places from `rows` and `columns` on.
  void offer(Span<const Tile::Hit> hits, Index rows, Index columns) {
    with_widest_vectors([=, this](auto) {
      for (const Tile::Hit& hit : hits) {
        const Index sum = rows + hit.row + columns + hit.column;
        const Index own = hit.for_column ? columns + hit.column : rows + hit.row;
        if (2 * own != sum) add(own, entry_of(hit.value, sum - own));
      }
    });
  }

  void flush(Index place) {
    if (waiting_[place] > 0) merge(place);
  }

 private:
  static constexpr Entry lowest = std::numeric_limits<Entry>::lowest();

  [[gnu::always_inline]] static Entry lower(Entry a, Entry b) { return a < b ? a : b; }
  [[gnu::always_inline]] static Entry higher(Entry a, Entry b) { return a > b ? a : b; }

  [[gnu::always_inline]] void add(Index place, Entry entry) {
    if (head_ == 0) {
      insert(list(place), stride_, entry);
      bounds_[place] = value_of(list(place)[kept_ - 1]);
      return;
    }
    // Entries wait for a long list until eight can share one pass over it.
    (list(place) - head_)[waiting_[place]] = entry;
    if (++waiting_[place] == lanes) merge(place);
  }

  [[gnu::noinline]] void merge(Index place) {
    with_widest_vectors([=, this](auto) { merge_waiting(place); });
  }

  [[gnu::always_inline]] void merge_waiting(Index place) {
    const Index count = std::exchange(waiting_[place], 0);
    Entry* entries = list(place);
    Entry* queue = entries - head_;
    std::array<Entry, lanes> fresh;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    fresh.fill(vacant);
    // No two are equal, so the number of smaller ones is an entry's rank.
    std::fill(queue + count, queue + lanes, vacant);
    std::array<Index, lanes> ranks{};
    for (Index t = 0; t < count; ++t) {
      for_columns(lanes, [&](Index c) { ranks.data()[c] += queue[t] < queue[c] ? 1 : 0; });
    }
    for (Index t = 0; t < count; ++t) fresh.data()[ranks.data()[t]] = queue[t];
    for (Index first = stride_ - head_ - lanes; first >= 0; first -= lanes) {
      if (entries[first + lanes - 1] < fresh[0]) break;
      // Each place takes its own entry, or one that t + 1 fresh ones push there, or a fresh one.
      std::array<Entry, lanes> merged;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      for_columns(lanes, [&](Index c) {
        Entry least = entries[first + c];
#pragma GCC unroll 8
        for (Index t = 0; t < lanes; ++t) {
          least = lower(least, higher(entries[first + c - t - 1], fresh.data()[t]));
        }
        merged.data()[c] = least;
      });
      std::memcpy(entries + first, merged.data(), sizeof(merged));
    }
    bounds_[place] = value_of(entries[kept_ - 1]);
  }

  // Has no branch that depends on the entry.
  [[gnu::always_inline]] static void insert(Entry* list, Index size, Entry entry) {
    for (Index first = size - lanes; first >= 0; first -= lanes) {
      std::array<Entry, lanes> before;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      std::memcpy(before.data(), list + first - (first > 0 ? 1 : 0), sizeof(before));
      if (first == 0) {
        before = {entry, list[0], list[1], list[2], list[3], list[4], list[5], list[6]};
      }
      for_columns(lanes, [&](Index c) {
        list[first + c] = lower(higher(before.data()[c], entry), list[first + c]);
      });
    }
  }

  [[nodiscard, gnu::always_inline]] Entry* list(Index place) const {
    return entries_.data() + place * stride_ + head_;
  }

  Index kept_;
  Index head_;  // before a long list: the entries that wait, then a line of `lowest`
  Index stride_;
  Aligned<Entry> entries_;
  Array<std::uint8_t> waiting_;
  Array<float> bounds_;
};

}  // namespace spectral::detail
