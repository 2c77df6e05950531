#pragma once

#include "spectral/space/space.hpp"
#include "spectral/space/tree/group_search.hpp"

namespace spectral::detail {

/// The searches of a `TreeSpace`, apart from it so that they are compiled once for both scalars and
/// all dimensions.
template <class Norm>
class KdIndex {
 public:
  /// The inner loops, for one dimension.
  struct Loops {
    template <int Dims>
    static constexpr Loops of() {
      return {Dims, KdTree<Dims, Norm>::plant, KdTree<Dims, Norm>::distances,
              GroupSearch<Dims, Norm>::fill_rows};
    }

    Index dims;
    typename KdForest<Norm>::Plant plant;
    void (*distances)(const double*, Index, Span<const int>, double*);
    void (*fill_rows)(const KdForest<Norm>&, const NeighborTable&, const int*, Index, Index,
                      Callback<void(Index)>);
  };

  /// Writes the coordinates of a point over zeros.
  using Reader = Callback<void(Index, double*)>;

  /// Ties go to the lower of `rows`.
  KdIndex(Span<const int> rows, Reader read, const Loops& loops, Run& run)
      : loops_(loops),
        forest_(gathered(rows.size(), read, run), loops.dims, loops.plant, run),
        rows_(rows.data()) {}

  [[nodiscard]] const Loops& loops() const { return loops_; }

  void distances(int i, Span<const int> others, double* out) const {
    loops_.distances(forest_[0], i, others, out);
  }

  NeighborTable nearest(int count, Run& run) const {
    NeighborTable table(forest_.size(), count, run);
    run.parallel_for(forest_.size(), std::clamp<Index>(forest_.size() / 64, 128, 2048), Until{1},
                     [&](Index begin, Index end) {
      loops_.fill_rows(forest_, table, rows_, begin, end,
                       [&](Index i) { fill(table, i, forest_[i], i, unlimited); });
    });
    return table;
  }

  NeighborTable search(Index size, Reader read, int count, double limit, Run& run) const {
    const Array<double> queries = gathered(size, read, run);
    const auto query = [&](Index q) { return &queries[q * loops_.dims]; };
    // Queries of one region go together, as its tree then stays in the cache.
    Array<int> region_of(size);
    run.parallel_for(size, 1024, [&](Index begin, Index end) {
      for (Index q = begin; q < end; ++q) region_of[q] = forest_.region_near(query(q));
    });
    const Groups regions(region_of, forest_.region_count());
    const int* order = regions[0].data();
    NeighborTable table(size, count, run);
    run.parallel_for(size, 256, [&](Index begin, Index end) {
      for (Index at = begin; at < end; ++at) fill(table, order[at], query(order[at]), -1, limit);
    });
    return table;
  }

  /// Where lists are long, a run of near queries shares one search and one sort.
  void within(double radius, Span<const int> queries, Space::Found found, Run& run) const {
    Array<int> candidates;
    Array<int> neighbors;
    Array<double> lengths;
    for (Index first = 0, last = 0, kept = 0; first < queries.size(); first = last) {
      const bool shared = kept > least_shared;
      double spread = 0;
      for (last = first + 1; shared && last < queries.size(); ++last) {
        double length = 0;
        distances(queries[first], queries.slice(last, last + 1), &length);
        if (length > shared_spread * radius) break;
        spread = std::max(spread, length);
      }
      candidates.clear();
      const double bound = Norm::term((radius + spread) * (1 + 1e-9));
      const auto visit = [&](int j, double) {
        candidates.push_back(j);
        return bound;
      };
      forest_.search(forest_[queries[first]], {bound, visit});
      if (shared) std::sort(candidates.begin(), candidates.end());
      neighbors.resize(candidates.size());
      lengths.resize(candidates.size());
      for (const int i : queries.slice(first, last)) {
        distances(i, candidates, lengths.data());
        kept = 0;
        for (Index c = 0; c < candidates.size(); ++c) {
          const double length = lengths[kept] = lengths[c];
          neighbors[kept] = candidates[c];
          kept += int{length <= radius} & int{candidates[c] != i};
        }
        found(i, {neighbors.data(), kept}, {lengths.data(), kept});
        if (kept > 4096) run.advance();
      }
    }
  }

 private:
  // In radii: a longer run shares a search among more, but leaves each more candidates to measure.
  static constexpr double shared_spread = 0.5;
  // Shorter lists are sorted faster one by one, when they are written.
  static constexpr Index least_shared = 256;

  Array<double> gathered(Index size, Reader read, Run& run) const {
    Array<double> all(size * loops_.dims);
    run.parallel_for(size, grain_for(loops_.dims), [&](Index begin, Index end) {
      std::fill_n(&all[begin * loops_.dims], (end - begin) * loops_.dims, 0.0);
      for (Index i = begin; i < end; ++i) read(i, &all[i * loops_.dims]);
    });
    return all;
  }

  // Writes the points nearest to `query`, but for `self`, to a `row` of `table`.
  void fill(const NeighborTable& table, Index row, const double* query, Index self,
            double limit) const {
    Nearest list(table, row, rows_, Norm::term(limit));
    const auto visit = [&](int j, double sum) {
      if (j != self) list.offer(j, sum);
      return list.bound();
    };
    forest_.search(query, {list.bound(), visit});
    for (double& sum : table.distances(row)) sum = Norm::length(sum);
  }

  Loops loops_;
  KdForest<Norm> forest_;
  const int* rows_;
};

}  // namespace spectral::detail
