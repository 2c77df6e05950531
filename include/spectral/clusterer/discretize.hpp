#pragma once

#include "spectral/clusterer/rotation.hpp"
#include "spectral/clusterer/sample.hpp"

namespace spectral {

/// Alternates between the labels nearest to the rotated unit rows and the rotation nearest to the
/// labels (Yu and Shi, 2003), starting from nearly orthogonal rows. O(n k^2) a step.
struct Discretize {
  static constexpr std::string_view name = "Discretize";

  [[nodiscard]] static int vectors_needed(const Graph& /*graph*/, int clusters) { return clusters; }

  [[nodiscard]] static std::vector<int> label(const Embedding& embedding) {
    using namespace detail;
    Run& run = embedding.run;
    const Index k = embedding.clusters;
    const detail::Block<float> rows =
        embedded_rows(embedding.solved.pairs.vectors, {}, Eigen::VectorXd::Ones(k), true, run);
    const detail::Block<float> sample = rows_at(rows, sample_of(embedding.solved, k, run).vertices);
    detail::Block<float> directions = rows_at(sample, pivot_rows(sample, {}, run));
    Array<int> labels;
    for (int step = 0; step < 50; ++step) {
      const Array<int> before =
          std::exchange(labels, along_axes(rows, nearest_axes(directions), false, run));
      Index changed = 0;
      Array<double> sizes(k, 0.0);
      for (Index i = 0; i < labels.size(); ++i) {
        changed += before.empty() || before[i] != labels[i] ? 1 : 0;
        sizes[labels[i]] += embedding.weights.empty() ? 1 : embedding.weights[i];
      }
      if (5000 * changed <= labels.size()) break;
      move_to_means(rows, embedding.weights, labels, directions, run);
      const double largest = *std::max_element(sizes.begin(), sizes.end());
      for (Index c = 0; c < k; ++c) {
        directions.row(c) *= static_cast<float>(std::max(sizes[c] / largest, 1e-6));
      }
    }
    return to_vector(labels);
  }
};

}  // namespace spectral
