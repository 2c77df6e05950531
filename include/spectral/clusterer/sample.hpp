#pragma once

#include "spectral/clusterer/embedding.hpp"

namespace spectral::detail {

/// Weighted vertices that stand in for all, so that trying labellings costs the same for any n.
struct Sample {
  Array<int> vertices;
  Array<double> weights;
};

/// About `half` vertices spread evenly, and as many by their `importance`, which adds up to one.
template <class Importance>
Sample sample_by(const SolvedGraph& solved, double half, Index work, const Importance& importance,
                 Run& run) {
  const Index n = solved.graph.size();
  const Span<const double> weights = solved.graph.vertex_weights();
  const bool whole = static_cast<double>(n) <= 3 * half;
  const Index grain = grain_for(work);
  Array<Sample> parts(divide_up(n, grain));
  run.parallel_for(n, grain, [&](Index begin, Index end) {
    Random random(run.options().seed, begin);
    for (auto i = static_cast<int>(begin); i < end; ++i) {
      const double chance =
          whole ? 1 : std::min(1.0, half * (1 / static_cast<double>(n) + importance(i)));
      if (random.uniform() >= chance) continue;
      parts[begin / grain].vertices.push_back(i);
      parts[begin / grain].weights.push_back((weights.empty() ? 1 : weights[i]) / chance);
    }
  });
  Sample sample;
  for (const Sample& part : parts) {
    for (const int vertex : part.vertices) sample.vertices.push_back(vertex);
    for (const double weight : part.weights) sample.weights.push_back(weight);
  }
  return sample;
}

/// Half follows the squares of the first `count` eigenvectors, of which each cluster holds an equal
/// part, so that the smallest cluster is sampled too. Strays are left out.
inline Sample sample_of(const SolvedGraph& solved, Index count, Run& run) {
  const auto columns = static_cast<double>(count);
  Sample sample = sample_by(solved, 512 + 16 * columns, count, [&](int i) {
    return solved.pencil.mass[i] * solved.pairs.vectors.row(i).head(count).squaredNorm() / columns;
  }, run);
  Index kept = 0;
  for (Index s = 0; s < sample.vertices.size(); ++s) {
    sample.vertices[kept] = sample.vertices[s];
    sample.weights[kept] = sample.weights[s];
    kept += solved.is_stray(sample.vertices[s]) ? 0 : 1;
  }
  sample.vertices.resize(kept);
  sample.weights.resize(kept);
  return sample;
}

}  // namespace spectral::detail
