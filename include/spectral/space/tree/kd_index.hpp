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
