#pragma once

#include <spectral/spectral.hpp>

#include "matrix.hpp"

namespace spectral::test {

/// What the library's search gave a graph policy, with a row for each point.
struct RecordedNeighbors {
  Matrix indices;
  Matrix lengths;
  Report report;
};

template <class Scalar>
RecordedNeighbors record_neighbors(const Data<Scalar>& data, int count,
                                   const Options& options = {}) {
  struct Recorder {
    int count;
    RecordedNeighbors* record;

    [[nodiscard]] std::vector<Edge> edges(Geometry& geometry) const {
      const auto table = geometry.nearest(count);
      record->indices =
          tabulate(geometry.size(), count, [&](int i, int t) { return table.neighbors(i)[t]; });
      record->lengths =
          tabulate(geometry.size(), count, [&](int i, int t) { return table.distances(i)[t]; });
      return {};
    }
  };
  RecordedNeighbors record;
  record.report =
      SpectralClustering{Recorder{count, &record}, Unweighted{}}.embed(data, 1, options).report();
  return record;
}

}  // namespace spectral::test
