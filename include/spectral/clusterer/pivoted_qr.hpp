#pragma once

#include "spectral/clusterer/embedding.hpp"
#include "spectral/clusterer/rotation.hpp"

namespace spectral {

/// Column-pivoted QR picks a row from each cluster, and every row goes to the nearest of the axes
/// that they define (Damle, Minden and Ying, 2019). No seed, no iteration; O(n k^2).
struct PivotedQr {
  static constexpr std::string_view name = "PivotedQr";

  [[nodiscard]] static int vectors_needed(const Graph& /*graph*/, int clusters) { return clusters; }

  [[nodiscard]] static std::vector<int> label(const Embedding& embedding) {
    // Unit rows are all equally long, so the pivots are chosen on the lengths they had before.
    detail::Array<double> lengths(embedding.solved.pencil.unit_rows ? embedding.rows.rows() : 0);
    for (Index i = 0; i < lengths.size(); ++i) {
      lengths[i] = detail::leverage(embedding.solved, i, embedding.clusters);
    }
    const detail::Array<int> pivots = detail::pivot_rows(embedding.rows, lengths, embedding.run);
    const detail::Block<float> axes = detail::nearest_axes(detail::rows_at(embedding.rows, pivots));
    return detail::to_vector(detail::along_axes(embedding.rows, axes, true, embedding.run));
  }
};

}  // namespace spectral
