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
  /// Writes the rows from `begin` to `end`. `alone(i)` writes one by a search of its own.
  static void fill_rows(const KdForest<Norm>& forest, const NeighborTable& table, const int* rows,
                        Index begin, Index end, Callback<void(Index)> alone) {
    GroupSearch group(forest, table, rows);
    alone(begin);
    for (Index i = begin + 1, known = begin; i < end;) {
      // The last few points' neighbourhoods tell how far the next ones' will reach.
      double reach = 0;
      for (Index before = known; before < i; ++before) {
        reach += table.distances(before)[table.count() - 1] / static_cast<double>(i - known);
      }
      known = std::max(begin, i - 2);
      for (const Index last = group.fetch(i, end, 1.3 * reach); i < last; ++i) {
        if (!group.select(i)) alone(i);
      }
    }
  }

 private:
  using Point = std::array<double, std::size_t{Dims}>;
  static constexpr Index block = Shortlist::block;
  // Not a power of two, so that the coordinates' rows do not compete for the same cache lines.
  static constexpr Index capacity = (Dims <= 3 ? 2048 : 8192) + lanes;

  GroupSearch(const KdForest<Norm>& forest, const NeighborTable& table, const int* rows)
      : forest_(forest),
        table_(table),
        rows_(rows),
        coordinates_(Dims * capacity),
        ids_(capacity),
        sums_(capacity) {}

  [[nodiscard]] Point point(Index i) const {
    Point copy;
    std::memcpy(copy.data(), forest_[0] + i * Dims, sizeof(copy));
    return copy;
  }

  static double sum(const Point& a, const Point& b) {
    return sum_of_terms<Norm, Dims>(a.data(), b.data());
  }

  // Fetches what lies within `reach` of the points from `first` on, for as long as they stay close
  // together, and returns where they end.
  Index fetch(Index first, Index last, double reach) {
    Point low = point(first);
    Point high = low;
    Index end = first + 1;
    for (; end < std::min(last, first + 48); ++end) {
      Point lower;
      Point higher;
      for (std::size_t j = 0; j < Dims; ++j) {
        lower[j] = std::min(low[j], point(end)[j]);
        higher[j] = std::max(high[j], point(end)[j]);
      }
      if (sum(lower, higher) > Norm::term(3.5 * reach)) break;
      low = lower;
      high = higher;
    }
    for (std::size_t j = 0; j < Dims; ++j) center_[j] = low[j] / 2 + high[j] / 2;
    double spread = 0;
    for (Index i = first; i < end; ++i) {
      spread = std::max(spread, sum(center_, point(i)));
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
    forest_.search(center_.data(), {bound, visit});
    if (size_ == capacity - block) radius_ = 0;
    for (Index c = 0; c < round_up(size_, block); ++c) {
      for (Index j = 0; j < Dims; ++j) {
        coordinates_[j * capacity + c] =
            c < size_ ? forest_[0][Index{Dims} * ids_[c] + j] : unlimited;
      }
    }
    return end;
  }

  // Writes row i of the table, unless the candidates cannot be shown to hold its neighbours.
  bool select(Index i) {
    const double offset = Norm::length(sum(center_, point(i)));
    const double safe = Norm::term(std::max(0.0, radius_ * (1 - 1e-9) - offset));
    measure(point(i));
    // The point itself is among the candidates.
    if (!nearest_.choose({sums_.data(), size_}, table_.count() + 1, guess_, safe)) return false;
    write(i);
    return true;
  }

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
      const Point query = point(i);
      for (Index t = 0; t < sums.size(); ++t) {
        sums[t] = sum(query, point(neighbors[t] = candidate(t + 1)));
      }
    } else {
      Nearest list(table_, i, rows_);
      for (Index t = 0; t < nearest_.size(); ++t) {
        if (candidate(t) != i) {
          list.offer(candidate(t), sum(point(i), point(candidate(t))));
        }
      }
    }
    guess_ = 1.65 * sums[sums.size() - 1];
    for (double& value : sums) value = Norm::length(value);
  }

  const KdForest<Norm>& forest_;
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
