#pragma once

// Every point's neighbours: joins cells until none is missed, or until a sample shows that few are.

#include "spectral/space/cells/join.hpp"
#include "spectral/space/cells/queries.hpp"
#include "spectral/space/recall.hpp"

namespace spectral::detail {

class AllNeighbors {
 public:
  /// Ties go to the lower of `rows`.
  AllNeighbors(const Cells& cells, const int* rows, int count, Run& run)
      : cells_(cells),
        rows_(rows),
        count_(count),
        run_(run),
        rigorous_(cells.precision() == Precision::shorts || run.options().search == Search::exact),
        spare_(cells.precision() == Precision::small_bytes && !rigorous_ ? count / 4 : 0) {
    // If the estimates are too rough for the recall, a second join costs less than exact search.
    for (;; spare_ += count) {
      join_.reset();
      join_ = std::make_unique<CellJoin>(cells, count + spare_, rigorous_, run);
      join_until_good_enough();
      if (approximate_ || rigorous_ || spare_ >= count) break;
    }
  }

  /// How many cells a search for a new point must visit to be about as good.
  [[nodiscard]] Index probes() const { return probes_; }

  [[nodiscard]] NeighborTable table() const {
    NeighborTable table(cells_.point_count(), count_, run_);
    Array<Array<int>> unsure(cells_.count());
    run_.parallel_for(cells_.count(), 1, [&](Index cell, Index) {
      Scratch scratch(join_->candidates()[0].size());
      for (Index place = cells_.start(cell); place < cells_.start(cell + 1); ++place) {
        const int point = cells_.point_at(place);
        const bool proven = settle(place, table, point, scratch) && rigorous_;
        if (!(approximate_ || proven) || table.neighbors(point)[count_ - 1] < 0) {
          unsure[cell].push_back(point);
        }
      }
    });
    // Ties, and distances too close for the codes, leave a few lists in doubt.
    Array<int> doubtful;
    for (const Array<int>& some : unsure) doubtful.insert(doubtful.end(), some.begin(), some.end());
    const NeighborTable again = exact_neighbors(cells_, rows_, doubtful, count_, run_);
    for (Index q = 0; q < doubtful.size(); ++q) {
      std::copy_n(again.neighbors(q).data(), count_, table.neighbors(doubtful[q]).data());
      std::copy_n(again.distances(q).data(), count_, table.distances(doubtful[q]).data());
    }
    return table;
  }

 private:
  struct Scratch {
    explicit Scratch(Index size) : addresses(size), points(size), squares(size) {}
    Array<Address> addresses;
    Array<int> points;
    Array<double> squares;
  };

  // A round with this many partners pays for a sieve.
  static constexpr Index partners_for_sieve = 8;

  void join_until_good_enough() {
    // A second join goes without, in case the sieve was to blame.
    bool may_sift = !rigorous_ && spare_ < count_;
    for (Index partners = 4, total = 0;; total += partners) {
      const bool done = join_->work_left() == 0;
      if (done && rigorous_) return;
      if (rigorous_ && !may_stop_early()) {
        // A first round among near cells tightens the bounds, unless there are few in all.
        partners = total == 0 && cells_.count() > 32 ? 4 : cells_.count();
      } else if (total >= 8 || done) {
        const Recall recall = sampled_recall();
        approximate_ = recall.suffices(cells_.point_count());
        if (approximate_) recall.report(run_);
        if (approximate_ && !done) probes_ = total;
        if (approximate_ || done) return;
        // The rounds shrink near the goal, so as not to overshoot it.
        const double missing = Recall::goal(cells_.point_count()) - recall.mean;
        const double growth = std::clamp(0.15 + 2.5 * missing, 0.15, 1.0);
        partners = std::max<Index>(2, std::lround(static_cast<double>(total) * growth));
        if (partners >= partners_for_sieve && std::exchange(may_sift, false))
          join_->sift_with(Sieve::fitted(cells_, sample_, truth_, run_), count_);
      }
      const auto after = static_cast<double>(total + partners);
      join_->round(partners, Until{partners < cells_.count() ? after / (after + 20) : 1});
    }
  }

  [[nodiscard]] bool may_stop_early() const {
    if (run_.options().search != Search::automatic) return run_.options().search != Search::exact;
    const Index sampling = sample_.empty() ? 4 * Recall::sample_size * cells_.point_count() : 0;
    return is_long_search(join_->work_left(), cells_.dimensions()) &&
           join_->work_left() > join_->work_done() / 2 + static_cast<double>(sampling);
  }

  Recall sampled_recall() {
    if (sample_.empty()) {
      sample_ = Random(run_.options().seed).sample(cells_.point_count(), Recall::sample_size);
      for (int& pick : sample_) pick = cells_.point_at(pick);
      truth_ = exact_neighbors(cells_, rows_, sample_, count_, run_);
    }
    const NeighborTable found(sample_.size(), count_, run_);
    run_.parallel_for(sample_.size(), 32, [&](Index begin, Index end) {
      Scratch scratch(join_->candidates()[0].size());
      for (Index s = begin; s < end; ++s) settle(cells_.place_of(sample_[s]), found, s, scratch);
    });
    return {found, truth_};
  }

  // Measures the candidates of the point at `place`, and writes the nearest to `row` of `table`.
  // Returns whether their values leave no other point of the cells that it has met as near.
  bool settle(Index place, const NeighborTable& table, Index row, Scratch& scratch) const {
    prefetch(table.neighbors(row).data(), count_);
    prefetch(table.distances(row).data(), count_);
    const Span<const Candidates::Entry> own = join_->candidates()[place];
    Index size = 0;
    for (; size < own.size() && own[size] != Candidates::vacant; ++size) {
      scratch.addresses[size] = cells_.address_at(Candidates::place_of(own[size]));
      scratch.points[size] = cells_.point_at(Candidates::place_of(own[size]));
    }
    const auto measure = [&](Index first, Index last) {
      squared_distances(cells_.address_at(place), Addresses(scratch.addresses).slice(first, last),
                        cells_.dimensions(), &scratch.squares[first]);
    };
    const auto coded = [&](Index at) {
      return cells_.scaler().from_bound(Candidates::value_of(own[at]));
    };
    const Index certain = std::min<Index>(count_, size);
    measure(0, certain);
    Nearest list(table, row, rows_);
    double excess = 0;  // the most that an estimate has been too high, which a bound never is
    Index next = 0;
    for (; next < size; ++next) {
      if (next >= certain) {
        if (coded(next) - excess > list.bound()) break;
        measure(next, next + 1);
      }
      excess = std::max(excess, coded(next) - scratch.squares[next]);
      list.offer(scratch.points[next], scratch.squares[next]);
    }
    list.take_roots();
    return next < own.size();
  }

  const Cells& cells_;
  const int* rows_;
  int count_;
  Run& run_;
  bool rigorous_;
  int spare_;  // further candidates, for rough estimates
  std::unique_ptr<CellJoin> join_;
  Array<int> sample_;
  NeighborTable truth_;
  bool approximate_ = false;
  Index probes_ = full_effort;
};

}  // namespace spectral::detail
