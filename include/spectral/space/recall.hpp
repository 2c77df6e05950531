#pragma once

#include "spectral/space/neighbor_table.hpp"

namespace spectral::detail {

/// The share of the true neighbours that an approximate search finds, measured on a sample.
struct Recall {
  static constexpr Index sample_size = 192;
  static constexpr double poor = 0.8;  ///< Less deserves a note.

  /// Row s of both tables is for the same point. A neighbour as near as a true one counts.
  Recall(const NeighborTable& found, const NeighborTable& truth) {
    double sum = 0;
    double squares = 0;
    for (Index s = 0; s < truth.size(); ++s) {
      const Span<double> lengths = found.distances(s);
      const double last = truth.distances(s)[truth.count() - 1];
      const auto hits = std::upper_bound(lengths.begin(), lengths.end(), last) - lengths.begin();
      const double share = static_cast<double>(hits) / truth.count();
      sum += share;
      squares += share * share;
    }
    const auto size = static_cast<double>(truth.size());
    mean = sum / size;
    error = std::sqrt(std::max(0.0, squares - sum * mean)) / size;
  }

  /// The fewer the points, the more a missed edge moves the clusters, and the less it costs to
  /// find.
  static double goal(Index points) { return points <= 20000 ? 0.97 : 0.95; }

  [[nodiscard]] bool suffices(Index points) const { return mean - 2 * error >= goal(points); }

  void report(Run& run) const {
    run.report().search = Search::approximate;
    run.report().recall = mean;
  }

  double mean;
  double error;  ///< The standard error of the mean.
};

}  // namespace spectral::detail
