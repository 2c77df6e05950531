#pragma once

#include "spectral/clusterer/solved_graph.hpp"
#include "spectral/core/centers.hpp"

namespace spectral {
namespace detail {

/// The eigenvectors' rows in float, column j multiplied by `scales[j]`. With `unit`, each row has
/// length 1 or 0; otherwise the longest has. Empty `chosen` takes all rows.
inline Block<float> embedded_rows(const RowMatrix<double>& vectors, Span<const int> chosen,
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
  Block<float> rows = allocate<float>(chosen.empty() ? vectors.rows() : chosen.size(), width);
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
inline double leverage(const SolvedGraph& solved, Index vertex, Index count) {
  if (solved.is_stray(vertex)) return 0;
  return std::sqrt(solved.pencil.mass[vertex] *
                   solved.pairs.vectors.row(vertex).head(count).squaredNorm());
}

/// What a clusterer gets unless it says otherwise: all that the solver's block holds anyway.
inline int plenty_of_vectors(const Graph& /*graph*/, int clusters) {
  return static_cast<int>(round_up(clusters + clusters / 4 + 3, lanes)) + 1;
}

inline std::vector<int> to_vector(const Array<int>& labels) {
  return {labels.begin(), labels.end()};
}

}  // namespace detail

/// What a clusterer is asked to label.
struct Embedding {
  /// A row of `clusters` numbers for each vertex, scaled so that the longest row has length 1.
  detail::Block<float> rows;
  int clusters;
  /// How many points each row stands for; empty when each stands for one.
  Span<const double> weights;
  /// Whether a rule chose `clusters`, and the labels that it judged, if it made any.
  bool chosen;
  Span<const int> proposal;
  const SolvedGraph& solved;
  Run& run;
};

}  // namespace spectral
