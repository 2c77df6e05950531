#pragma once

#include "spectral/clusterer/embedding.hpp"
#include "spectral/clusterer/rotation.hpp"

namespace spectral {

/// The default.
struct AutoClusterer {
  static constexpr std::string_view name = "AutoClusterer";

  static int eigenpairs(int clusters) { return clusters + clusters / 4 + 4; }

  [[nodiscard]] static std::vector<int> label(const Embedding& embedding) {
    using namespace detail;
    Run& run = embedding.run;
    const Index k = embedding.clusters;
    const Sample sample = sample_of(embedding, 1024 + 32 * k);
    const RowMatrix<float> rows = rows_at(embedding.rows, sample.vertices);
    RowMatrix<float> centers = nearest_axes(rows_at(rows, pivot_rows(rows, {}, run)));
    lloyd(rows, sample.weights, centers, 30, 0, run);
    return to_vector(lloyd(embedding.rows, embedding.weights, centers, 10, 1e-3, run));
  }
};

}  // namespace spectral
