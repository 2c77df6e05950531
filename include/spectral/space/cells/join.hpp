#pragma once

// Every point's neighbours, from comparing cells with cells. Each round compares each cell with the
// most promising cells that it has not met. Run to the end, that is exact; stopped early, it is
// the approximate search.

#include <bit>
#include <mutex>

#include "spectral/space/cells/cells.hpp"
#include "spectral/space/neighbor_table.hpp"

namespace spectral::detail {

template <class Scalar>
class CellJoin {
 public:
  CellJoin(const Cells<Scalar>& cells, int count, Run& run)
      : cells_(cells),
        run_(run),
        kept_(count + 3),
        capacity_(round_up(kept_, lanes)),
        bounds_(cells.point_count(), std::numeric_limits<float>::infinity()),
        apart_(cells.count(), cells.count()),
        met_(RowMatrix<std::uint8_t>::Zero(cells.count(), cells.count())),
        locks_(cells.count()) {
    run.require_memory(20.0 * static_cast<double>(cells.point_count() * capacity_),
                       text("a search for ", count, " neighbours"), "use fewer neighbours");
    lists_.resize(cells.point_count() * capacity_);
    run.parallel_for(cells.count(), 64, [&](Index begin, Index end) {
      Array<const Scalar*> centers;
      for (Index cell = begin; cell < end; ++cell) centers.push_back(cells.center(cell));
      apart_.middleRows(begin, end - begin) = cells.center_bounds(centers);
    });
    run.parallel_for(cells.count(), 1, [&](Index cell, Index) {
      std::fill_n(&lists_[cells.start(cell) * capacity_], cells.size(cell) * capacity_, vacant);
      const auto self = static_cast<int>(cell);
      compare(cell, {&self, 1});
    });
  }

  /// The pairs of points compared so far.
  [[nodiscard]] double work_done() const { return work_done_; }

  /// The pairs of points in cells that have not met and that might hold neighbours.
  double work_left() {
    reach_.resize(cells_.count());
    for (Index cell = 0; cell < cells_.count(); ++cell) {
      const float* bounds = &bounds_[cells_.start(cell)];
      reach_[cell] =
          std::sqrt(cells_.from_bound(*std::max_element(bounds, bounds + cells_.size(cell))));
    }
    return run_.parallel_sum(cells_.count(), grain_for(cells_.count()), 0.0,
                             [&](Index begin, Index end, double& sum) {
      for (Index a = begin; a < end; ++a) {
        for (Index b = 0; b < cells_.count(); ++b) {
          sum += open(a, b) ? 0.5 * static_cast<double>(cells_.size(a) * cells_.size(b)) : 0;
        }
      }
    });
  }

  /// Compares each cell with up to `partners` more. Call `work_left` first.
  void round(Index partners, double until) {
    Array<Array<int>> chosen(cells_.count());
    run_.parallel_for(cells_.count(), 4, [&](Index begin, Index end) {
      for (Index a = begin; a < end; ++a) chosen[a] = best_partners(a, partners);
    });
    Array<Array<int>> tasks(cells_.count());
    for (int a = 0; a < cells_.count(); ++a) {
      for (const int b : chosen[a]) {
        if (met_(a, b) != 0) continue;
        met_(a, b) = met_(b, a) = 1;
        const bool mine = tasks[a].size() <= tasks[b].size();
        tasks[mine ? a : b].push_back(mine ? b : a);
        work_done_ += static_cast<double>(cells_.size(a) * cells_.size(b));
      }
    }
    ++rounds_;
    // Threads take cells from far apart, so that they seldom want the same lock.
    const Index half = divide_up(cells_.count(), 2);
    run_.parallel_for(cells_.count(), 1, Until{until}, [&](Index task, Index) {
      const Index a = task / 2 + task % 2 * half;
      if (!tasks[a].empty()) compare(a, tasks[a]);
    });
  }

  /// Offers the candidates of the point at `place` to `list`, with exact squared distances. Returns
  /// whether no other point of the cells that it has met can be nearer, or as near.
  bool settle(Index place, Nearest& list) const {
    for (const Entry entry : candidates(place)) {
      if (entry == vacant || cells_.from_bound(low_of(entry)) > list.bound()) return true;
      list.offer(cells_.point_at(place_of(entry)),
                 squared_distance(cells_.address_at(place), cells_.address_at(place_of(entry)),
                                  cells_.dimensions()));
    }
    return cells_.from_bound(bounds_[place]) > list.bound();
  }

 private:
  // A lower bound above a place. Read as a double, it sorts the same way with vector min and max.
  using Entry = double;
  static constexpr Entry vacant = std::bit_cast<Entry>(std::uint64_t{0x7f800000} << 32U);

  static Entry entry_of(float low, Index place) {
    return std::bit_cast<Entry>(
        (std::uint64_t{std::bit_cast<std::uint32_t>(std::max(low, 1e-37F))} << 32U) |
        static_cast<std::uint64_t>(place));
  }
  static float low_of(Entry entry) {
    const auto low = std::bit_cast<float>(
        static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(entry) >> 32U));
    return low > 1e-37F ? low : 0;
  }
  static Index place_of(Entry entry) {
    return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(entry));
  }

  [[nodiscard]] Span<const Entry> candidates(Index place) const {
    return {&lists_[place * capacity_], kept_};
  }

  [[nodiscard]] bool open(Index a, Index b) const {
    if (a == b || met_(a, b) != 0) return false;
    const double needed = cells_.radius(a) + cells_.radius(b) + std::max(reach_[a], reach_[b]);
    return apart_(a, b) <= cells_.to_bound(needed * needed);
  }

  // A neighbour's neighbour is likely a neighbour, so each votes for its cell. Distance breaks
  // ties.
  [[nodiscard]] Array<int> best_partners(Index a, Index partners) const {
    Array<int> others;
    for (int b = 0; b < cells_.count(); ++b) {
      if (open(a, b)) others.push_back(b);
    }
    if (others.size() <= partners) return others;
    Array<float> votes(cells_.count(), 0.0F);
    // Points take turns to vote, as their lists are far apart in memory.
    for (Index place = cells_.start(a) + rounds_ % 2; place < cells_.start(a + 1) && rounds_ > 0;
         place += 2) {
      for (const Entry first : candidates(place).slice(0, 4)) {
        if (first == vacant || cells_.cell_at(place_of(first)) == a) continue;
        for (const Entry second : candidates(place_of(first)).slice(0, std::min(kept_, lanes))) {
          if (second != vacant) ++votes[cells_.cell_at(place_of(second))];
        }
      }
    }
    for (const int b : others) votes[b] /= static_cast<float>(cells_.size(b) + 16);
    Array<std::pair<float, int>> ranked;
    for (const int b : others) ranked.push_back({votes[b] > 0 ? -votes[b] : apart_(a, b), b});
    std::partial_sort(ranked.begin(), ranked.begin() + partners, ranked.end());
    others.resize(partners);
    for (Index p = 0; p < partners; ++p) others[p] = ranked[p].second;
    return others;
  }

  // Inserts into a sorted list without a branch. The order of insertions cannot change the list.
  [[gnu::always_inline]] void insert(Index place, Entry entry) {
    Entry* list = &lists_[place * capacity_];
    for (Index first = capacity_ - lanes; first >= 0; first -= lanes) {
      std::array<Entry, lanes> before;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      std::memcpy(before.data(), list + first - (first > 0 ? 1 : 0), sizeof(before));
      if (first == 0) before = {0, list[0], list[1], list[2], list[3], list[4], list[5], list[6]};
      for_columns(lanes, [&](Index c) {
        const Entry low = before.data()[c] > entry ? before.data()[c] : entry;
        list[first + c] = low < list[first + c] ? low : list[first + c];
      });
    }
    bounds_[place] = std::bit_cast<float>(
        static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(list[kept_ - 1]) >> 32U));
  }

  void compare(Index a, Span<const int> others) {
    Tile<Scalar> tile = cells_.tile(cells_.addresses(a), cells_.center(a));
    const Index columns = cells_.start(a);
    Array<float> column_bounds(tile.width(), -std::numeric_limits<float>::infinity());
    for (const int b : others) {
      run_.advance();
      const Index rows = cells_.start(b);
      tile.compare(cells_.addresses(b), &bounds_[rows], column_bounds.data(),
                   [&, rows, columns, both = a != b](Index r, Index c, float low) {
        insert(rows + r, rows + r != columns + c ? entry_of(low, columns + c) : vacant);
        if (both) insert(columns + c, entry_of(low, rows + r));
      }, [&] {
        std::unique_lock first(locks_[std::min<Index>(a, b)]);
        if (a == b) return std::pair(std::move(first), std::unique_lock<std::mutex>());
        std::unique_lock second(locks_[std::max<Index>(a, b)]);
        std::copy_n(&bounds_[columns], cells_.size(a), column_bounds.data());
        return std::pair(std::move(first), std::move(second));
      });
    }
  }

  const Cells<Scalar>& cells_;
  Run& run_;
  Index kept_;  // a few more than asked for, so that the last can vouch for the others
  Index capacity_;
  Array<Entry> lists_;
  Array<float> bounds_;  // the last of each list
  RowMatrix<float> apart_;
  RowMatrix<std::uint8_t> met_;
  Array<double> reach_;
  Array<std::mutex> locks_;
  double work_done_ = 0;
  Index rounds_ = 0;
};

}  // namespace spectral::detail
