#pragma once

#include "spectral/core/groups.hpp"

namespace spectral::detail {

/// What the caller's ties settle beyond the labels of the vertices.
struct Guided {
  int clusters = 0;
  /// The rows that the caller named, and their labels. Rows of one vertex may have to differ.
  Array<int> rows;
  Array<int> labels;
  /// For each cluster, the caller's number for it, or -1.
  Array<int> known;

  /// Writes the named rows' labels, and returns each cluster's number: the caller's, or else the
  /// lowest one left when the cluster first appears.
  [[nodiscard]] Array<int> settle(Span<int> row_labels) const {
    for (Index a = 0; a < rows.size(); ++a) row_labels[rows[a]] = labels[a];
    const Array<int> rank = renumbering(row_labels, clusters);
    Array<int> by_rank(clusters);
    Array<std::uint8_t> taken(clusters, 0);
    for (int c = 0; c < clusters; ++c) {
      by_rank[rank[c]] = c;
      if (known[c] >= 0) taken[known[c]] = 1;
    }
    Array<int> number = known;
    int next = 0;
    for (const int c : by_rank) {
      if (number[c] >= 0) continue;
      while (taken[next] != 0) ++next;
      number[c] = next++;
    }
    return number;
  }
};

}  // namespace spectral::detail
