#pragma once

#include "spectral/space/space.hpp"
#include "spectral/space/tree/group_search.hpp"

namespace spectral::detail {

/// The searches of a `KdSpace`, apart from it so that they are compiled once for both scalars.
template <int Dims, class Norm>
class KdIndex {
 public:
  using Point = KdPoint<Dims>;

  /// Ties go to the lower of `rows`.
  KdIndex(Array<Point> points, const int* rows, Run& run)
      : forest_(std::move(points), run), rows_(rows) {}

  void distances(int i, Span<const int> others, double* out) const {
    const Point from = forest_[i];
    for (const int j : others) *out++ = Norm::length(forest_.sum(from, forest_[j]));
  }

  NeighborTable nearest(int count, Run& run) const {
    NeighborTable table(forest_.size(), count, run);
    run.parallel_for(forest_.size(), std::clamp<Index>(forest_.size() / 64, 128, 2048), Until{1},
                     [&](Index begin, Index end) {
      GroupSearch<Dims, Norm> group(forest_, table, rows_);
      fill(table, begin, forest_[begin], begin, unlimited);
      for (Index i = begin + 1, known = begin; i < end;) {
        // The last few points' neighbourhoods tell how far the next ones' will reach.
        double reach = 0;
        for (Index before = known; before < i; ++before) {
          reach += table.distances(before)[count - 1] / static_cast<double>(i - known);
        }
        known = std::max(begin, i - 2);
        for (const Index last = group.fetch(i, end, 1.3 * reach); i < last; ++i) {
          if (!group.select(i)) fill(table, i, forest_[i], i, unlimited);
        }
      }
    });
    return table;
  }

  NeighborTable search(Index size, Callback<Point(Index)> query, int count, double limit,
                       Run& run) const {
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

  void within(double radius, Span<const int> queries, Space::Found found, Run& run) const {
    Array<int> neighbors;
    Array<double> lengths;
    for (const int i : queries) {
      neighbors.clear();
      lengths.clear();
      const auto visit = [&](int j, double sum) {
        const double length = Norm::length(sum);
        if (j != i && length <= radius) {
          neighbors.push_back(j);
          lengths.push_back(length);
        }
        return Norm::term(radius);
      };
      forest_.search(forest_[i], {Norm::term(radius), visit});
      found(i, neighbors, lengths);
      if (neighbors.size() > 4096) run.advance();
    }
  }

 private:
  // Writes the points nearest to `query`, but for `self`, to a `row` of `table`.
  void fill(const NeighborTable& table, Index row, const Point& query, Index self,
            double limit) const {
    Nearest list(table, row, rows_, Norm::term(limit));
    const auto visit = [&](int j, double sum) {
      if (j != self) list.offer(j, sum);
      return list.bound();
    };
    forest_.search(query, {list.bound(), visit});
    for (double& sum : table.distances(row)) sum = Norm::length(sum);
  }

  KdForest<Dims, Norm> forest_;
  const int* rows_;
};

}  // namespace spectral::detail
