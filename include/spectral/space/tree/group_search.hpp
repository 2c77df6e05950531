#pragma once

// Neighbours for a run of points that lie close together. One search of the tree fetches the
// candidates of all, and each point then picks its own with vector instructions and few branches.
// That is several times faster than a search for each point, and as exact.

#include "spectral/space/neighbor_table.hpp"
#include "spectral/space/tree/kd_forest.hpp"
#include "spectral/space/tree/shortlist.hpp"

namespace spectral::detail {

template <int Dims, class Norm>
class GroupSearch {
 public:
  GroupSearch(const KdForest<Dims, Norm>& forest, const NeighborTable& table, const int* rows)
      : forest_(forest),
        table_(table),
        rows_(rows),
        coordinates_(Dims * capacity),
        ids_(capacity),
        sums_(capacity) {}

  /// Fetches what lies within `reach` of the points from `first` on, for as long as they stay close
  /// together, and returns where they end.
  Index fetch(Index first, Index last, double reach) {
    Point low = forest_[first];
    Point high = low;
    Index end = first + 1;
    for (; end < std::min(last, first + 48); ++end) {
      Point lower;
      Point higher;
      for (std::size_t j = 0; j < Dims; ++j) {
        lower[j] = std::min(low[j], forest_[end][j]);
        higher[j] = std::max(high[j], forest_[end][j]);
      }
      if (forest_.sum(lower, higher) > Norm::term(3.5 * reach)) break;
      low = lower;
      high = higher;
    }
    for (std::size_t j = 0; j < Dims; ++j) center_[j] = low[j] / 2 + high[j] / 2;
    double spread = 0;
    for (Index i = first; i < end; ++i) {
      spread = std::max(spread, forest_.sum(center_, forest_[i]));
    }
    radius_ = Norm::length(spread) + reach;
    guess_ = Norm::term(reach);

    size_ = 0;
    const double bound = Norm::term(radius_);
    const auto visit = [&](int j, double) {
      ids_[size_] = j;
      size_ = std::min(size_ + 1, capacity - block);
      return size_ < capacity - block ? bound : -1;
    };
    forest_.search(center_, {bound, visit});
    if (size_ == capacity - block) radius_ = 0;
    for (Index c = 0; c < round_up(size_, block); ++c) {
      for (Index j = 0; j < Dims; ++j) {
        coordinates_[j * capacity + c] = c < size_ ? forest_[ids_[c]].data()[j] : unlimited;
      }
    }
    return end;
  }

  /// Writes row i of the table, unless the candidates cannot be shown to hold its neighbours.
  bool select(Index i) {
    const double offset = Norm::length(forest_.sum(center_, forest_[i]));
    const double safe = Norm::term(std::max(0.0, radius_ * (1 - 1e-9) - offset));
    measure(forest_[i]);
    // The point itself is among the candidates.
    if (!nearest_.choose({sums_.data(), size_}, table_.count() + 1, guess_, safe)) return false;
    write(i);
    return true;
  }

 private:
  using Point = KdPoint<Dims>;
  static constexpr Index block = Shortlist::block;
  // Not a power of two, so that the coordinates' rows do not compete for the same cache lines.
  static constexpr Index capacity = (Dims <= 3 ? 2048 : 8192) + lanes;

  void measure(const Point& query) {
    with_widest_vectors([query, size = round_up(size_, block), sums = sums_.data(),
                         coordinates = coordinates_.data()](auto) {
      for_columns(size, [=](Index c) {
        double total = 0;
#pragma GCC unroll 8
        for (Index j = 0; j < Dims; ++j) {
          total += Norm::term(query.data()[j] - coordinates[j * capacity + c]);
        }
        sums[c] = total;
      });
    });
  }

  // The vector code may round differently from the tree, so the distances are measured again.
  void write(Index i) {
    const Span<int> neighbors = table_.neighbors(i);
    const Span<double> sums = table_.distances(i);
    const auto candidate = [&](Index rank) { return ids_[nearest_[rank]]; };
    if (nearest_.is_settled(sums.size() + 1)) {
      const Point query = forest_[i];
      for (Index t = 0; t < sums.size(); ++t) {
        sums[t] = forest_.sum(query, forest_[neighbors[t] = candidate(t + 1)]);
      }
    } else {
      Nearest list(table_, i, rows_);
      for (Index t = 0; t < nearest_.size(); ++t) {
        if (candidate(t) != i) {
          list.offer(candidate(t), forest_.sum(forest_[i], forest_[candidate(t)]));
        }
      }
    }
    guess_ = 1.65 * sums[sums.size() - 1];
    for (double& sum : sums) sum = Norm::length(sum);
  }

  const KdForest<Dims, Norm>& forest_;
  const NeighborTable& table_;
  const int* rows_;
  Array<double> coordinates_;
  Array<int> ids_;
  Array<double> sums_;
  Shortlist nearest_;
  Index size_ = 0;
  Point center_{};
  double radius_ = 0;
  double guess_ = 0;
};

}  // namespace spectral::detail
