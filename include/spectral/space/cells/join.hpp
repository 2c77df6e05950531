#pragma once

// Candidates for every point's neighbours, from comparing cells with cells. Each round compares
// each cell with the most promising cells that it has not met. Run to the end, that misses none.

#include <mutex>

#include "spectral/space/cells/candidates.hpp"
#include "spectral/space/cells/sieve.hpp"

namespace spectral::detail {

class CellJoin {
 public:
  /// The candidates are ranked by lower bounds if `rigorous`, and otherwise by estimates.
  CellJoin(const Cells& cells, int count, bool rigorous, Run& run)
      : cells_(cells),
        run_(run),
        rigorous_(rigorous),
        candidates_(cells.point_count(), count),
        apart_(cells.count(), cells.count()),
        met_(Index{cells.count()} * cells.count(), 0),
        reach_(cells.count()),
        locks_(cells.count()) {
    run.parallel_for(cells.count(), 64, [&](Index begin, Index end) {
      apart_.middleRows(begin, end - begin) =
          cells.center_bounds(cells.centers().slice(begin, end));
    });
    run.parallel_for(cells.count(), 1, [&](Index cell, Index) {
      for (Index at = cells.start(cell); at < cells.start(cell + 1); ++at) candidates_.clear(at);
      met_[cell * cells.count() + cell] = 1;
      const auto self = static_cast<int>(cell);
      compare(cell, {&self, 1});
    });
    take_stock();
  }

  [[nodiscard]] const Candidates& candidates() const { return candidates_; }

  /// The pairs of points compared so far.
  [[nodiscard]] double work_done() const { return work_done_; }

  /// The pairs of points in cells that have not met and that might hold neighbours.
  [[nodiscard]] double work_left() const { return work_left_; }

  /// From now on, pairs are compared only if the sieve puts them among the `count` nearest so far.
  void sift_with(std::optional<Sieve> sieve, int count) {
    sieve_ = std::move(sieve);
    sifted_for_ = count;
  }

  /// Compares each cell with up to `partners` more.
  void round(Index partners, Until until) {
    // What the sieve holds back is lost, so its bounds may not depend on the order of the tasks.
    sieve_bounds_.resize(sieve_ ? cells_.point_count() : 0);
    run_.parallel_for(sieve_bounds_.size(), grain_for(lanes), [&](Index begin, Index end) {
      for (Index place = begin; place < end; ++place)
        sieve_bounds_[place] = Candidates::value_of(candidates_[place][sifted_for_ - 1]);
    });
    Array<Array<int>> chosen(cells_.count());
    run_.parallel_for(cells_.count(), 4, [&](Index begin, Index end) {
      for (Index a = begin; a < end; ++a) chosen[a] = best_partners(a, partners);
    });
    Array<Array<int>> tasks(cells_.count());
    for (int a = 0; a < cells_.count(); ++a) {
      for (const int b : chosen[a]) {
        if (met(a, b)) continue;
        met_[Index{a} * cells_.count() + b] = met_[Index{b} * cells_.count() + a] = 1;
        const bool mine = tasks[a].size() <= tasks[b].size();
        tasks[mine ? a : b].push_back(mine ? b : a);
        work_done_ += static_cast<double>(cells_.size(a) * cells_.size(b));
      }
    }
    ++rounds_;
    // Threads take cells from far apart, so that they seldom want the same lock.
    const Index half = divide_up(cells_.count(), 2);
    run_.parallel_for(cells_.count(), 1, until, [&](Index task, Index) {
      const Index a = task / 2 + task % 2 * half;
      if (!tasks[a].empty()) compare(a, tasks[a]);
    });
    take_stock();
  }

 private:
  using Entry = Candidates::Entry;

  [[nodiscard]] bool met(Index a, Index b) const { return met_[a * cells_.count() + b] != 0; }

  void take_stock() {
    run_.parallel_for(cells_.count(), 16, [&](Index begin, Index end) {
      for (Index at = cells_.start(begin); at < cells_.start(end); ++at) candidates_.flush(at);
      for (Index cell = begin; cell < end; ++cell) {
        const float* bounds = candidates_.bounds(cells_.start(cell));
        const float farthest = *std::max_element(bounds, bounds + cells_.size(cell));
        reach_[cell] = std::sqrt(cells_.scaler().from_bound(farthest));
      }
    });
    work_left_ = run_.parallel_sum(cells_.count(), grain_for(cells_.count()), 0.0,
                                   [&](Index begin, Index end, double& sum) {
      for (Index a = begin; a < end; ++a) {
        Index points = 0;
        for (Index b = 0; b < cells_.count(); ++b) points += open(a, b) ? cells_.size(b) : 0;
        sum += 0.5 * static_cast<double>(cells_.size(a) * points);
      }
    });
  }

  [[nodiscard]] bool open(Index a, Index b) const {
    const double needed = cells_.radius(a) + cells_.radius(b) + std::max(reach_[a], reach_[b]);
    return !met(a, b) && apart_(a, b) <= cells_.scaler().to_bound(needed * needed);
  }

  // A neighbour's neighbour is likely a neighbour, so each votes for its cell. Distance breaks
  // ties.
  [[nodiscard]] Array<int> best_partners(Index a, Index partners) const {
    Array<int> others;
    for (int b = 0; b < cells_.count(); ++b) {
      if (open(a, b)) others.push_back(b);
    }
    if (others.size() <= partners) return others;
    const auto cell_of = [&](Entry entry) { return cells_.cell_at(Candidates::place_of(entry)); };
    Array<float> votes(cells_.count(), 0.0F);
    // Points take turns to vote, as their lists are far apart in memory.
    for (Index place = cells_.start(a) + rounds_ % 2; place < cells_.start(a + 1) && rounds_ > 0;
         place += 2) {
      for (const Entry first : candidates_[place].slice(0, 4)) {
        if (first == Candidates::vacant || cell_of(first) == a) continue;
        const Span<const Entry> onward = candidates_[Candidates::place_of(first)];
        for (const Entry second : onward.slice(0, std::min(onward.size(), lanes))) {
          if (second != Candidates::vacant) ++votes[cell_of(second)];
        }
      }
    }
    const auto merit = [&](int b) {
      const float share = votes[b] / static_cast<float>(cells_.size(b) + 16);
      return Candidates::entry_of(share > 0 ? -share : apart_(a, b), b);
    };
    Array<Entry> order(others.size());
    std::transform(others.begin(), others.end(), order.begin(), merit);
    value_at_rank(order, partners);
    others.resize(partners);
    for (Index p = 0; p < partners; ++p) others[p] = Candidates::place_of(order[p]);
    return others;
  }

  void compare(Index a, Span<const int> others) {
    Tile tile(cells_.codes(a), cells_.dimensions(), cells_.precision(), rigorous_);
    std::optional<Tile> heads;
    if (sieve_) heads.emplace(sieve_->codes(a), sieve_->dimensions(), cells_.precision(), false);
    Codes offset(1, cells_.dimensions(), cells_.precision());
    const Index columns = cells_.start(a);
    for (const int b : others) {
      run_.advance();
      const Index rows = cells_.start(b);
      tile.face(cells_.codes(b), a == b ? Codes::Block{}
                                        : offset.write(0, cells_.centers().slice(b, b + 1),
                                                       cells_.center(a), cells_.scaler()));
      if (heads && sieve_) heads->face(sieve_->codes(b));
      for (Index first = 0; first < cells_.size(b); first += panel_size) {
        Span<Tile::Hit> passed;
        if (heads) {
          heads->multiply(first);
          passed = heads->hits(&sieve_bounds_[rows], &sieve_bounds_[columns]);
          if (passed.empty()) continue;
        }
        const bool few = heads && passed.size() < cells_.size(a);
        few ? tile.revalue(first, passed) : tile.multiply(first);
        const std::lock_guard lower(locks_[std::min<Index>(a, b)]);
        std::unique_lock higher(locks_[std::max<Index>(a, b)], std::defer_lock);
        if (a != b) higher.lock();
        const float* row_bounds = a == b ? nullptr : candidates_.bounds(rows);
        candidates_.offer(few ? passed : tile.hits(row_bounds, candidates_.bounds(columns)),
                          rows + first, columns);
      }
    }
  }

  const Cells& cells_;
  Run& run_;
  bool rigorous_;
  Candidates candidates_;
  std::optional<Sieve> sieve_;
  int sifted_for_ = 0;
  Array<float> sieve_bounds_;
  Block<float> apart_;
  Array<std::uint8_t> met_;
  Array<double> reach_;
  Array<std::mutex> locks_;
  double work_done_ = 0;
  double work_left_ = 0;
  Index rounds_ = 0;
};

}  // namespace spectral::detail
