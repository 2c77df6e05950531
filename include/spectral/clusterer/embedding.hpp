#pragma once

#include "spectral/core/centers.hpp"
#include "spectral/eigen/eigenpairs.hpp"
#include "spectral/laplacian/pencil.hpp"

namespace spectral {
namespace detail {

/// A solved eigenproblem.
struct Solution {
  Graph graph{};
  Pencil pencil{};
  Eigenpairs pairs{};
  double dimension = 0;  ///< That the data shows, whatever its number of columns.
  RowMatrix<double>
      coordinates{};  ///< A column for each vertex, or empty if the clusterer has no use for them.
};

/// The eigenvectors' rows in float, column j multiplied by `scales[j]`. With `unit`, each row has
/// length 1 or 0; otherwise the longest has. Empty `chosen` takes all rows.
inline RowMatrix<float> embedded_rows(const RowMatrix<double>& vectors, Span<const int> chosen,
                                      const Eigen::VectorXd& scales, bool unit, Run& run) {
  const Index width = scales.size();
  const auto source = [&](Index i) { return &vectors(chosen.empty() ? i : chosen[i], 0); };
  const auto length_of = [&](const double* u) {
    if (width > lanes) {
      return Eigen::Map<const Eigen::VectorXd>(u, width).cwiseProduct(scales).norm();
    }
    double squares = 0;
    for (Index j = 0; j < width; ++j) squares += (u[j] * scales[j]) * (u[j] * scales[j]);
    return std::sqrt(squares);
  };
  RowMatrix<float> rows = allocate<float>(chosen.empty() ? vectors.rows() : chosen.size(), width);
  double longest = 0;
  for (Index i = 0; i < rows.rows() && !unit; ++i) {
    longest = std::max(longest, length_of(source(i)));
  }
  run.parallel_for(rows.rows(), grain_for(width), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const double length = unit ? length_of(source(i)) : longest;
      const double factor = length > 0 ? 1 / length : 0;
      for_each_index(width, [&, row = &rows(i, 0), u = source(i)](Index j) {
        row[j] = static_cast<float>(u[j] * scales[j] * factor);
      });
    }
  });
  return rows;
}

/// The length of a vertex's row in the first `count` orthonormal eigenvectors.
inline double leverage(const Solution& solution, Index vertex, Index count) {
  return std::sqrt(solution.pencil.mass[vertex] *
                   solution.pairs.vectors.row(vertex).head(count).squaredNorm());
}

/// Weighted vertices that stand in for all, so that trying labellings costs the same for any n.
struct Sample {
  Array<int> vertices;
  Array<double> weights;
};

/// Half is spread evenly. The other half follows the squares of the first `count` eigenvectors, of
/// which each cluster holds an equal part, so that the smallest cluster is sampled too.
inline Sample sample_of(const Solution& solution, Index count, Run& run) {
  const Index n = solution.graph.size();
  const Span<const double> weights = solution.graph.vertex_weights();
  const double half = 512 + 16 * static_cast<double>(count);
  const bool whole = static_cast<double>(n) <= 3 * half;
  const Index grain = grain_for(count);
  Array<Sample> parts(divide_up(n, grain));
  run.parallel_for(n, grain, [&](Index begin, Index end) {
    Random random(run.options().seed, begin);
    for (auto i = static_cast<int>(begin); i < end; ++i) {
      const double square =
          solution.pencil.mass[i] * solution.pairs.vectors.row(i).head(count).squaredNorm();
      const double chance = whole ? 1
                                  : std::min(1.0, half * (1 / static_cast<double>(n) +
                                                          square / static_cast<double>(count)));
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

inline double entropy(const Array<double>& shares) {
  double sum = 0;
  for (const double share : shares) sum -= share > 0 && share < 1 ? share * std::log(share) : 0;
  return sum;
}

inline std::vector<int> to_vector(const Array<int>& labels) {
  return {labels.begin(), labels.end()};
}

}  // namespace detail

/// What a clusterer is asked to label.
struct Embedding {
  /// A row of `clusters` numbers for each vertex, scaled so that the longest row has length 1.
  RowMatrix<float> rows;
  int clusters;
  /// How many points each row stands for; empty when each stands for one.
  Span<const double> weights;
  /// Whether a rule chose `clusters` from the spectrum.
  bool chosen;
  const detail::Solution& solution;
  Run& run;
};

}  // namespace spectral
