#pragma once

#include <cmath>
#include <optional>

#include "spectral/geometry/dimension.hpp"
#include "spectral/geometry/spanning_tree.hpp"

namespace spectral {

struct Similarity;

/// Points that can be asked for their distances and, if they have any, their coordinates.
using Space = detail::Space;

/// What a kernel and a graph may ask about the points of one fit. It caches the neighbour table and
/// the spanning tree, so the two share one search without knowing each other.
class Geometry {
 public:
  /// The first search fetches at least `expected` neighbours, for whoever asks next.
  Geometry(const Space& space, int expected, Run& run)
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

  /// The dimension that the points fill, judged by how slowly the distance grows from the 8th
  /// neighbour to the 16th (Levina and Bickel, 2004).
  double dimension() {
    if (!dimension_)
      dimension_ = detail::dimension_of(space_, nearest(detail::neighbors_for_dimension));
    return *dimension_;
  }
  [[nodiscard]] std::optional<double> known_dimension() const { return dimension_; }

  /// Frees the table.
  void forget_neighbors() { table_ = {}; }

  /// The least radius that connects all points.
  double longest_mst_edge() {
    if (!longest_edge_) {
      longest_edge_ = detail::longest_tree_edge(space_, nearest(std::max(table_.count(), 8)), run_);
    }
    return *longest_edge_;
  }

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] Run& run() const { return run_; }

  /// The most clusters that may be asked for.
  int most_clusters = 1;
  /// While a kernel is bound: the one that the graph policy would choose, if it has a choice.
  std::function<Similarity()> suggested_kernel;
  /// While the pipeline tries the counts of a `Searched` rule: the one whose turn it is.
  std::optional<int> trial_neighbors;

 private:
  const Space& space_;
  Run& run_;
  int expected_;
  NeighborTable table_;
  std::optional<double> longest_edge_;
  std::optional<double> dimension_;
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
