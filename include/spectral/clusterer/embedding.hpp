#pragma once

#include "spectral/core/centers.hpp"
#include "spectral/eigen/eigenpairs.hpp"
#include "spectral/laplacian/pencil.hpp"

namespace spectral {

/// What a clusterer is asked to label.
struct Embedding {
  /// A row of `clusters` numbers for each vertex, scaled so that the longest row has length 1.
  RowMatrix<float> rows;
  int clusters;
  /// How many points each row stands for; empty when each stands for one.
  Span<const double> weights;

  // Where the rows came from.
  const Graph& graph;
  const Pencil& pencil;
  const detail::Eigenpairs& eigenpairs;
  Run& run;
};

namespace detail {

/// The eigenvectors' rows in float, column j multiplied by `scales[j]`. With `unit`, each row has
/// length 1 or 0; otherwise the longest has.
inline RowMatrix<float> embedded_rows(const RowMatrix<double>& vectors, const Eigen::VectorXd& scales, bool unit, Run& run) {
  const Index width = scales.size();
  const auto length_of = [&](Index i) {
    double squares = 0;
    for (Index j = 0; j < width; ++j) squares += (vectors(i, j) * scales[j]) * (vectors(i, j) * scales[j]);
    return std::sqrt(squares);
  };
  double longest = 0;
  for (Index i = 0; i < vectors.rows() && !unit; ++i) longest = std::max(longest, length_of(i));
  RowMatrix<float> rows = allocate<float>(vectors.rows(), width);
  run.parallel_for(rows.rows(), grain_for(width), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const double length = unit ? length_of(i) : longest;
      const double factor = length > 0 ? 1 / length : 0;
      for_each_index(width, [&, row = &rows(i, 0), u = &vectors(i, 0)](Index j) { row[j] = static_cast<float>(u[j] * scales[j] * factor); });
    }
  });
  return rows;
}

/// Weighted rows that stand in for all, so that restarts cost the same for any n.
struct Sample {
  Array<int> vertices;
  Array<double> weights;
};

/// Half is spread evenly. The other half follows the eigenvectors' squares, of which each cluster
/// holds an equal part, so that the smallest cluster is sampled too.
inline Sample sample_of(const Embedding& embedding, Index size) {
  const Index n = embedding.rows.rows();
  const auto weight = [&](Index i) { return embedding.weights.empty() ? 1 : embedding.weights[i]; };
  Array<double> chance(n, 1.0);
  if (n > 2 * size) {
    const double even = 0.5 * static_cast<double>(size) / static_cast<double>(n);
    const double focused = 0.5 * static_cast<double>(size) / embedding.clusters;
    embedding.run.parallel_for(n, grain_for(embedding.clusters), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const double leverage = embedding.pencil.mass[i] * embedding.eigenpairs.vectors.row(i).head(embedding.clusters).squaredNorm();
        chance[i] = std::min(1.0, even + focused * leverage);
      }
    });
  }
  Sample sample;
  Random random(embedding.run.options().seed);
  for (int i = 0; i < n; ++i) {
    if (random.uniform() >= chance[i]) continue;
    sample.vertices.push_back(i);
    sample.weights.push_back(weight(i) / chance[i]);
  }
  return sample;
}

inline std::vector<int> to_vector(const Array<int>& labels) { return {labels.begin(), labels.end()}; }

}  // namespace detail
}  // namespace spectral
