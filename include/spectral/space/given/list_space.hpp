#pragma once

#include "spectral/space/points.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// Neighbour lists from the caller's own index. A point may be in its own list.
class ListSpace final : public Space {
 public:
  template <class Scalar>
  ListSpace(const Dense<Index>& indices, const Dense<Scalar>& lengths, Run& run)
      : Space(sequence(indices.rows)) {
    if (indices.rows != lengths.rows || indices.cols != lengths.cols) {
      fail("the neighbour indices are ", indices.rows, " x ", indices.cols,
           " but their distances are ", lengths.rows, " x ", lengths.cols);
    }
    bool lists_itself = false;
    for (Index i = 0; i < indices.rows; ++i) {
      for (Index t = 0; t < indices.cols; ++t) lists_itself = lists_itself || indices(i, t) == i;
    }
    const Index count = std::min(indices.cols - (lists_itself ? 1 : 0), indices.rows - 1);
    if (count < 1 && size() > 1) {
      fail("the neighbour lists hold no other point; they need at least 1");
    }
    table_ = NeighborTable(size(), static_cast<int>(std::max<Index>(count, 1)), run);
    run.parallel_for(size(), grain_for(4 * indices.cols), [&](Index begin, Index end) {
      Array<Index> seen(indices.cols);
      for (Index i = begin; i < end; ++i) {
        Nearest list(table_, i, rows().data());
        for (Index t = 0; t < indices.cols; ++t) {
          const Index j = seen[t] = indices(i, t);
          if (j < 0 || j >= size()) {
            fail("row ", i, " lists neighbour ", j, "; it must be from 0 to ", size() - 1);
          }
          if (std::count(&seen[0], &seen[t], j) > 0) {
            fail("row ", i, " lists neighbour ", j, " twice");
          }
          if (j == i) continue;
          if (!is_distance(lengths(i, t))) {
            fail("row ", i, " lists distance ", lengths(i, t),
                 "; it must be finite and not negative");
          }
          list.offer(static_cast<int>(j), lengths(i, t));
        }
      }
    });
    if (size() > 1) table_ = reconciled(run);
  }

  [[nodiscard]] bool measurable() const override { return false; }
  [[nodiscard]] int most_neighbors() const override { return std::min(table_.count(), size() - 1); }
  NeighborTable nearest(int count, Run& /*run*/) const override { return table_.first(count); }

  void distances(int /*i*/, Span<const int> /*others*/, double* /*out*/) const override {
    fail(
        "this graph or rule needs the distance of any pair, which neighbor_lists lacks; use a kNN "
        "graph");
  }

 private:
  // An index that rounds or compresses may give a pair two distances, and the graph two weights.
  NeighborTable reconciled(Run& run) const {
    NeighborTable agreed(size(), table_.count(), run);
    run.parallel_for(size(), grain_for(16 * Index{table_.count()}), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        for (const int j : table_.neighbors(std::min(i + 1, end - 1))) {
          prefetch(table_.neighbors(j).data(), table_.count());
          prefetch(table_.distances(j).data(), table_.count());
        }
        Nearest list(agreed, i, rows().data());
        for (int t = 0; t < table_.count(); ++t) {
          const int j = table_.neighbors(i)[t];
          const Span<const int> theirs = table_.neighbors(j);
          const Index back = std::find(theirs.begin(), theirs.end(), i) - theirs.begin();
          const double own = table_.distances(i)[t];
          const double other = back < theirs.size() ? table_.distances(j)[back] : own;
          list.offer(j, std::min(own, other) + std::abs(own - other) / 2);
        }
      }
    });
    return agreed;
  }

  NeighborTable table_;
};

}  // namespace spectral::detail
