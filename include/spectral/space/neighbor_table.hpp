#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>

#include "spectral/core/run.hpp"

namespace spectral {

/// The same number of neighbours for each point, nearest first. Copies share their storage.
class NeighborTable {
 public:
  NeighborTable() = default;
  NeighborTable(Index points, int count, const Run& run)
      : points_(points), count_(count), stride_(count) {
    run.require_memory(12.0 * static_cast<double>(points) * count,
                       detail::text("a table of ", count, " neighbours for ", points, " points"),
                       "use fewer neighbours");
    storage_ = std::make_shared<Storage>(points * count);
  }

  [[nodiscard]] Index size() const { return points_; }
  [[nodiscard]] int count() const { return count_; }
  /// From the start of one point's list to the next.
  [[nodiscard]] Index stride() const { return stride_; }
  [[nodiscard]] Span<int> neighbors(Index i) const {
    return {storage_->neighbors.data() + i * stride_, count_};
  }
  [[nodiscard]] Span<double> distances(Index i) const {
    return {storage_->distances.data() + i * stride_, count_};
  }

  /// The `count` nearest of each point.
  [[nodiscard]] NeighborTable first(int count) const {
    NeighborTable fewer = *this;
    fewer.count_ = count;
    return fewer;
  }

 private:
  struct Storage {
    explicit Storage(Index size) : neighbors(size), distances(size) {}
    detail::Array<int> neighbors;
    detail::Array<double> distances;
  };
  std::shared_ptr<Storage> storage_;
  Index points_ = 0;
  int count_ = 0;
  Index stride_ = 0;
};

namespace detail {

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
// Infinity, in a variable: -ffast-math would fold away every comparison with the constant.
inline auto unlimited = std::bit_cast<double>(std::uint64_t{0x7ff} << 52U);
#else
inline constexpr double unlimited = std::numeric_limits<double>::infinity();
#endif

/// Keeps the nearest points offered in one row of a table. Ties go to the lower of `rows[j]`.
/// Places that stay free hold neighbour -1 at distance `limit`.
class Nearest {
 public:
  Nearest(const NeighborTable& table, Index i, const int* rows, double limit = unlimited)
      : neighbors_(table.neighbors(i)), distances_(table.distances(i)), rows_(rows) {
    std::fill(neighbors_.begin(), neighbors_.end(), -1);
    std::fill(distances_.begin(), distances_.end(), limit);
  }

  /// Nothing farther than this will be kept.
  [[nodiscard]] double bound() const { return distances_[distances_.size() - 1]; }

  void offer(int j, double distance) {
    const auto beats = [&](Index place) {
      if (distance != distances_[place]) return distance < distances_[place];
      return neighbors_[place] < 0 || rows_[j] < rows_[neighbors_[place]];
    };
    if (!beats(distances_.size() - 1)) return;
    Index place = std::min(filled_++, distances_.size() - 1);
    for (; place > 0 && beats(place - 1); --place) {
      neighbors_[place] = neighbors_[place - 1];
      distances_[place] = distances_[place - 1];
    }
    neighbors_[place] = j;
    distances_[place] = distance;
  }

  /// For a search that offered squared distances.
  void take_roots() const {
    for (double& distance : distances_) distance = std::sqrt(distance);
  }

 private:
  Span<int> neighbors_;
  Span<double> distances_;
  const int* rows_;
  Index filled_ = 0;
};

}  // namespace detail
}  // namespace spectral
