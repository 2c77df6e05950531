#pragma once

#include <optional>
#include <variant>

#include "spectral/geometry/geometry.hpp"

namespace spectral {

/// The mean distance to the m-th nearest neighbour. By default m = ceil(log n) + 1.
struct MeanKnnDistance {
  std::optional<int> neighbor{};
};

/// The longest edge of the minimum spanning tree: the least radius that connects the points.
struct LongestMstEdge {};

/// A sigma or a radius: a number in the data's unit, or a rule that measures one.
class Length {
 public:
  Length(double value) : choice_(value) {}
  Length(MeanKnnDistance rule) : choice_(rule) {}
  Length(LongestMstEdge rule) : choice_(rule) {}

  [[nodiscard]] int neighbors_needed(int points) const {
    const auto* rule = std::get_if<MeanKnnDistance>(&choice_);
    return rule != nullptr ? rule->neighbor.value_or(detail::log_neighbors(points)) : 0;
  }

  /// A positive number. `field` names it in errors.
  double resolve(Geometry& geometry, std::string_view field) const {
    if (const auto* value = std::get_if<double>(&choice_)) {
      if (!detail::is_finite(*value) || *value <= 0) {
        detail::fail(field, " is ", *value, "; it must be positive and finite");
      }
      return *value;
    }
    double length = 0;
    if (const auto* rule = std::get_if<MeanKnnDistance>(&choice_)) {
      if (rule->neighbor) {
        detail::checked_neighbors(*rule->neighbor, geometry.most_neighbors(),
                                  "MeanKnnDistance::neighbor");
      }
      const NeighborTable table = geometry.nearest(neighbors_needed(geometry.size()));
      // Summing differences makes the mean of equal distances exactly that distance.
      const double first = table.distances(0)[table.count() - 1];
      for (Index i = 0; i < table.size(); ++i) {
        length += (table.distances(i)[table.count() - 1] - first) / geometry.size();
      }
      length += first;
    }
    // The mean is zero when every point has many copies. The nudge keeps the longest edge itself.
    if (length == 0) length = geometry.longest_mst_edge() * (1 + 1e-15);
    return length > 0 ? length : 1;
  }

 private:
  std::variant<double, MeanKnnDistance, LongestMstEdge> choice_;
};

}  // namespace spectral
