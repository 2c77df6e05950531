#pragma once

// Neighbours for a run of points that lie close together. One search of the tree fetches the
// candidates of all, and each point then picks its own with vector instructions and few branches.
// That is several times faster than a search for each point, and as exact.

#include <bit>

#include "spectral/core/simd.hpp"
#include "spectral/space/neighbor_table.hpp"
#include "spectral/space/tree/kd_tree.hpp"

namespace spectral::detail {

template <int Dims, class Norm>
class GroupSearch {
 public:
  GroupSearch(const KdTree<Dims, Norm>& tree, const NeighborTable& table, const int* rows)
      : tree_(tree),
        table_(table),
        rows_(rows),
        coordinates_(Dims * capacity),
        ids_(capacity),
        sums_(capacity) {}

  /// Fetches what lies within `reach` of the points from `first` on, for as long as they stay close
  /// together, and returns where they end.
  Index fetch(Index first, Index last, double reach) {
    Point low = tree_[first];
    Point high = low;
    Index end = first + 1;
    for (; end < std::min(last, first + 48); ++end) {
      Point lower;
      Point higher;
      for (std::size_t j = 0; j < Dims; ++j) {
        lower[j] = std::min(low[j], tree_[end][j]);
        higher[j] = std::max(high[j], tree_[end][j]);
      }
      if (tree_.sum(lower.data(), higher) > Norm::term(3.5 * reach)) break;
      low = lower;
      high = higher;
    }
    for (std::size_t j = 0; j < Dims; ++j) center_[j] = low[j] / 2 + high[j] / 2;
    double spread = 0;
    for (Index i = first; i < end; ++i) {
      spread = std::max(spread, tree_.sum(center_.data(), tree_[i]));
    }
    radius_ = Norm::length(spread) + reach;
    guess_ = Norm::term(reach);

    size_ = 0;
    const double bound = Norm::term(radius_);
    tree_.search(center_, [&] { return size_ < capacity - block ? bound : -1; },
                 [&](int j, double) {
      ids_[size_] = j;
      size_ = std::min(size_ + 1, capacity - block);
    });
    if (size_ == capacity - block) radius_ = 0;
    for (Index c = 0; c < round_up(size_, block); ++c) {
      for (Index j = 0; j < Dims; ++j) {
        coordinates_[j * capacity + c] = c < size_ ? tree_[ids_[c]].data()[j] : unlimited;
      }
    }
    return end;
  }

  /// Writes row i of the table, unless the candidates cannot be shown to hold its neighbours.
  bool select(Index i) {
    const double offset = Norm::length(tree_.sum(center_.data(), tree_[i]));
    const double safe = Norm::term(std::max(0.0, radius_ * (1 - 1e-9) - offset));
    Index count = 0;
    with_widest_vectors([&](auto) {
      measure(tree_[i]);
      for (double bound = std::min(guess_, safe); bound > 1e-280;
           bound = std::min(2 * bound, safe)) {
        count = shortlist(bound);
        if (count > table_.count() + 1 && count <= most_listed) sort(count, bound);
        if (count > table_.count() + 1 || bound == safe) break;
      }
    });
    return count > table_.count() + 1 && count <= most_listed && write(i, count);
  }

 private:
  using Point = typename KdTree<Dims, Norm>::Point;
  static constexpr Index block = 32;
  // Not a power of two, so that the coordinates' rows do not compete for the same cache lines.
  static constexpr Index capacity = (Dims <= 3 ? 2048 : 8192) + lanes;
  static constexpr Index most_listed = 256;
  static constexpr Index key_steps = 1 << 22;

  [[gnu::always_inline]] void measure(const Point query) {
    for_columns(round_up(size_, block),
                [query, sums = sums_.data(), coordinates = coordinates_.data()](Index c) {
      double total = 0;
#pragma GCC unroll 8
      for (Index j = 0; j < Dims; ++j) {
        total += Norm::term(query.data()[j] - coordinates[j * capacity + c]);
      }
      sums[c] = total;
    });
  }

  // Lists the candidates within `bound`, the point itself among them.
  [[gnu::always_inline]] Index shortlist(double bound) {
    Index count = 0;
    for (Index first = 0; first < size_ && count <= most_listed; first += 2 * block) {
      std::uint64_t inside = bits_where(&sums_[first], bound);
      if (first + block < size_) inside |= bits_where(&sums_[first + block], bound) << block;
      for (; inside != 0; inside &= inside - 1) {
        listed_.data()[count++] = static_cast<int>(first) + std::countr_zero(inside);
      }
    }
    return count;
  }

  [[gnu::always_inline]] static std::uint64_t bits_where(const double* sums, double bound) {
    static constexpr auto bit = [] {
      std::array<std::uint64_t, block> bits{};
      for (std::size_t c = 0; c < block; ++c) bits[c] = std::uint64_t{1} << c;
      return bits;
    }();
    std::uint64_t inside = 0;
#pragma GCC unroll 1
    for (std::size_t c = 0; c < block; ++c) {
      inside |= bit[c] & (0 - std::uint64_t{sums[c] <= bound});
    }
    return inside;
  }

  // Sorts by counting the smaller keys. A key is the rounded distance above the place in the list.
  [[gnu::always_inline]] void sort(Index count, double bound) {
    std::array<int, most_listed + block> keys;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    int* key = keys.data();
    const double scale = key_steps / bound;
    for (int t = 0; t < count; ++t) {
      key[t] = static_cast<int>(sums_[listed_.data()[t]] * scale) * int{most_listed} + t;
    }
    std::fill_n(key + count, block, std::numeric_limits<int>::max());
    for (Index first = 0; first < count; first += block) {
      std::array<int, block> ranks{};
      for (Index t = 0; t < count; ++t) {
#pragma GCC unroll 2
        for (Index c = 0; c < block; ++c) ranks.data()[c] += key[t] < key[first + c] ? 1 : 0;
      }
      for (Index c = 0; c < block; ++c) sorted_.data()[ranks.data()[c]] = key[first + c];
    }
  }

  // The vector code may round differently from the tree, so the distances are measured again.
  bool write(Index i, Index count) {
    const int* key = sorted_.data();
    const Span<int> neighbors = table_.neighbors(i);
    const Span<double> sums = table_.distances(i);
    const auto candidate = [&](Index rank) {
      return ids_[listed_.data()[key[rank] & (most_listed - 1)]];
    };
    if (key[sums.size()] >= (key_steps - 2) * most_listed) {
      return false;  // it may tie with one not listed
    }
    int closest = std::numeric_limits<int>::max();
    for (Index t = 0; t <= sums.size(); ++t) closest = std::min(closest, key[t + 1] - key[t]);
    if (closest >= 2 * most_listed) {
      const Point query = tree_[i];
      for (Index t = 0; t < sums.size(); ++t) {
        sums[t] = tree_.sum(query.data(), tree_[neighbors[t] = candidate(t + 1)]);
      }
    } else {  // the rounded keys do not settle the order
      Nearest list(table_, i, rows_);
      for (Index t = 0; t < count; ++t) {
        if (candidate(t) != i) {
          list.offer(candidate(t), tree_.sum(tree_[i].data(), tree_[candidate(t)]));
        }
      }
    }
    guess_ = 1.65 * sums[sums.size() - 1];
    for (double& sum : sums) sum = Norm::length(sum);
    return true;
  }

  const KdTree<Dims, Norm>& tree_;
  const NeighborTable& table_;
  const int* rows_;
  Array<double> coordinates_;
  Array<int> ids_;
  Array<double> sums_;
  std::array<int, most_listed + 2 * block> listed_{};
  std::array<int, most_listed + block> sorted_{};
  Index size_ = 0;
  Point center_{};
  double radius_ = 0;
  double guess_ = 0;
};

}  // namespace spectral::detail
