#pragma once

#include "spectral/clusterer/embedding.hpp"

namespace spectral::detail {

/// Weighted vertices that stand in for all, so that trying labellings costs the same for any n.
struct Sample {
  Array<int> vertices;
  Array<double> weights;
};

/// Half is spread evenly. The other half follows the squares of the first `count` eigenvectors, of
/// which each cluster holds an equal part, so that the smallest cluster is sampled too.
inline Sample sample_of(const SolvedGraph& solved, Index count, Run& run) {
  const Index n = solved.graph.size();
  const Span<const double> weights = solved.graph.vertex_weights();
  const double half = 512 + 16 * static_cast<double>(count);
  const bool whole = static_cast<double>(n) <= 3 * half;
  const Index grain = grain_for(count);
  Array<Sample> parts(divide_up(n, grain));
  run.parallel_for(n, grain, [&](Index begin, Index end) {
    Random random(run.options().seed, begin);
    for (auto i = static_cast<int>(begin); i < end; ++i) {
      const double square =
          solved.pencil.mass[i] * solved.pairs.vectors.row(i).head(count).squaredNorm();
      const double chance = whole ? 1
                                  : std::min(1.0, half * (1 / static_cast<double>(n) +
                                                          square / static_cast<double>(count)));
      if (random.uniform() >= chance || solved.is_stray(i)) continue;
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

}  // namespace spectral::detail
