#pragma once

#include <cmath>
#include <optional>

#include "spectral/core/random.hpp"
#include "spectral/space/spanning_tree.hpp"

namespace spectral {

/// The defaults treat data that shows more dimensions than this as high-dimensional.
inline constexpr double most_low_dimension = 4;

/// What a kernel and a graph may ask about the points of one fit. It caches the neighbour table and
/// the spanning tree, so the two share one search without knowing each other.
class Geometry {
 public:
  /// The first search fetches at least `expected` neighbours, for whoever asks next.
  Geometry(const detail::Space& space, int expected, Run& run)
      : space_(space), run_(run), expected_(expected) {}

  [[nodiscard]] int size() const { return space_.size(); }
  /// The caller's row for point i.
  [[nodiscard]] int row(int i) const { return space_.rows()[i]; }
  [[nodiscard]] double distance(int i, int j) const { return space_.distance(i, j); }
  [[nodiscard]] int most_neighbors() const { return space_.most_neighbors(); }

  /// Each point's `count` nearest others, or all if there are fewer. Ties go to the lower row.
  NeighborTable nearest(int count) {
    if (count < 1) detail::fail("a neighbour count is ", count, "; it must be at least 1");
    count = std::min(count, most_neighbors());
    if (count > table_.count()) {
      table_ = space_.nearest(std::min(std::max(count, expected_), most_neighbors()), run_);
    }
    return table_.first(count);
  }

  /// Whether the points fill many dimensions, judged by how slowly the distance grows from the 8th
  /// neighbour to the 16th (Levina and Bickel, 2004). A few points cannot show that.
  bool high_dimensional() {
    double& dimension = run_.report().dimension;
    if (dimension == 0) {
      const NeighborTable table = nearest(16);
      const int nearby = std::max(1, table.count() / 2);
      double growth = 1e-9;
      double counted = 0;
      for (const int i : detail::Random(0).sample(size(), 2048)) {
        if (table.distances(i)[nearby - 1] == 0) continue;
        growth += std::min(
            8.0, std::log(table.distances(i)[table.count() - 1] / table.distances(i)[nearby - 1]));
        ++counted;
      }
      dimension =
          std::clamp(std::log(1.0 * table.count() / nearby) * counted / growth, 0.5, 1000.0);
    }
    return dimension > most_low_dimension && size() > 64;
  }

  /// Frees the table.
  void forget_neighbors() { table_ = {}; }

  /// The least radius that connects all points.
  double longest_mst_edge() {
    if (!longest_edge_) {
      longest_edge_ = detail::longest_tree_edge(space_, nearest(std::max(table_.count(), 8)), run_);
    }
    return *longest_edge_;
  }

  [[nodiscard]] const detail::Space& space() const { return space_; }
  [[nodiscard]] Run& run() const { return run_; }

  /// The cluster count, if the caller gave one.
  std::optional<int> clusters;
  /// While the pipeline tries the counts of a `Searched` rule: the one whose turn it is.
  std::optional<int> trial_neighbors;

 private:
  const detail::Space& space_;
  Run& run_;
  int expected_;
  NeighborTable table_;
  std::optional<double> longest_edge_;
};

namespace detail {

/// The textbook's neighbour count, log n + 1 rounded up.
inline int log_neighbors(int points) { return static_cast<int>(std::ceil(std::log(points))) + 1; }

/// Throws unless a count that the caller named can be had.
inline int checked_neighbors(int count, int most, std::string_view field) {
  if (count < 1 || count > most) {
    fail(field, " is ", count, "; with these points it must be from 1 to ", most);
  }
  return count;
}

}  // namespace detail
}  // namespace spectral
