#pragma once

// The second half of a fit: from eigenpairs to a result.

#include "spectral/pipeline/notes.hpp"
#include "spectral/pipeline/quality.hpp"
#include "spectral/result.hpp"
#include "spectral/space/spreads.hpp"

namespace spectral::detail {

/// Gives each empty cluster the row that is farthest from its centre, and copies their first's
/// label.
inline void complete(const Embedding& embedding, const Array<int>& first_copy, Array<int>& labels) {
  const auto is_first = [&](Index i) { return first_copy.empty() || first_copy[i] == i; };
  Array<int> sizes(embedding.clusters, 0);
  for (Index i = 0; i < labels.size(); ++i) sizes[labels[i]] += is_first(i) ? 1 : 0;
  if (std::count(sizes.begin(), sizes.end(), 0) > 0) {
    RowMatrix<float> centers = RowMatrix<float>::Zero(embedding.clusters, embedding.rows.cols());
    move_to_means(embedding.rows, embedding.weights, labels, centers, embedding.run);
    Array<std::pair<double, int>> farthest;
    for (int i = 0; i < labels.size(); ++i) {
      if (is_first(i)) {
        farthest.push_back({-(embedding.rows.row(i) - centers.row(labels[i])).squaredNorm(), i});
      }
    }
    std::sort(farthest.begin(), farthest.end());
    auto next = farthest.begin();
    for (int empty = 0; empty < embedding.clusters; ++empty) {
      if (sizes[empty] > 0) continue;
      while (sizes[labels[next->second]] < 2) ++next;
      --sizes[std::exchange(labels[next->second], empty)];
      ++sizes[empty];
    }
  }
  for (Index i = 0; i < first_copy.size(); ++i) labels[i] = labels[first_copy[i]];
}

/// The first `count` eigenvectors under the caller's row numbers, optionally with unit rows. The
/// caller counts their memory.
template <class Scalar>
RowMatrix<Scalar> eigenvector_rows(const Decomposition& decomposition, Index count, bool unit,
                                   Run& run) {
  const SolvedGraph& solved = decomposition.solved();
  const Array<int>& vertex_of_row = decomposition.vertex_of_row();
  RowMatrix<Scalar> rows(vertex_of_row.size(), count);
  prefer_huge_pages(rows.data(), static_cast<std::size_t>(rows.size()) * sizeof(Scalar));
  // On a vertex of tiny degree, an eigenvector of L_rw may be too large for a float.
  static constexpr double most = std::numeric_limits<Scalar>::max();
  run.parallel_for(rows.rows(), grain_for(count), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      prefetch(&solved.pairs.vectors(vertex_of_row[std::min(row + 16, end - 1)], 0), count);
      const int vertex = vertex_of_row[row];
      const double* u = &solved.pairs.vectors(vertex, 0);
      double factor = solved.pencil.unit_rows && !unit ? std::sqrt(solved.pencil.mass[vertex]) : 1;
      if (unit) {
        const double length = Eigen::Map<const Eigen::VectorXd>(u, count).norm();
        factor = length > 0 ? 1 / length : 0;
      }
      for_each_index(count, [=, out = &rows(row, 0)](Index j) {
        out[j] = static_cast<Scalar>(std::clamp(factor * u[j], -most, most));
      });
    }
  });
  return rows;
}

/// The clusterer's labels for the vertices, checked, completed and guided, and their confidence.
inline std::tuple<Array<int>, Array<float>, Guided> vertex_labels(
    const Decomposition& decomposition, const ChosenCount& chosen, const ClusterCount& count,
    const ClustererStep& clusterer, Run& run) {
  const SolvedGraph& solved = decomposition.solved();
  const int k = chosen.clusters;
  const Eigen::VectorXd ones = Eigen::VectorXd::Ones(std::min(k, solved.pairs.count));
  Embedding embedding{embedded_rows(solved.pairs.vectors, {}, ones, solved.pencil.unit_rows, run),
                      k,
                      solved.weights(),
                      count.is_rule(),
                      chosen.proposal,
                      solved,
                      run};
  Array<int> labels =
      k == 1 ? Array<int>(solved.graph.size(), 0) : Array<int>(clusterer.label(embedding));
  check_labels(labels, solved.graph.size(), k, "clusterer");
  complete(embedding, decomposition.first_copy(), labels);
  Guided guided = follow_guidance(labels, k, count.least(k), count.most(most_points), solved.graph,
                                  decomposition.vertex_of_row(), decomposition.first_copy(), run);
  embedding.clusters = guided.clusters;
  Array<float> confidence = confidences(embedding, labels);
  return {std::move(labels), std::move(confidence), std::move(guided)};
}

template <class Scalar>
Result<Scalar> labeled(const Decomposition& decomposition, const ClusterCount& count,
                       const ChosenCount& chosen, const ClustererStep& clusterer, Run& run) {
  run.enter(Stage::label);
  const SolvedGraph& solved = decomposition.solved();
  const Eigenpairs& pairs = solved.pairs;
  const Array<int>& vertex_of_row = decomposition.vertex_of_row();
  Array<int> labels;
  Array<float> confidence;
  Guided guided;
  std::tie(labels, confidence, guided) =
      vertex_labels(decomposition, chosen, count, clusterer, run);
  const int k = guided.clusters;

  const auto rows = static_cast<std::size_t>(vertex_of_row.size());
  run.hold_memory(static_cast<double>(rows) *
                  (8.0 + static_cast<double>(std::min(k, pairs.count)) * sizeof(Scalar)));
  Result<Scalar> result{.labels = std::vector<int>(rows),
                        .clusters = k,
                        .eigenvalues = pairs.values.head(pairs.count).cast<Scalar>(),
                        .embedding = eigenvector_rows<Scalar>(
                            decomposition, std::min(k, pairs.count), solved.pencil.unit_rows, run),
                        .confidence = std::vector<float>(rows)};
  const Span<int> row_labels(result.labels);
  const Span<float> row_confidence(result.confidence);
  Report& report = run.report();
  run.parallel_for(row_labels.size(), grain_for(2), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      row_labels[row] = labels[vertex_of_row[row]];
      row_confidence[row] = confidence[vertex_of_row[row]];
    }
  });
  const Array<int> strays = decomposition.stray_rows(labels);
  report.strays = static_cast<int>(strays.size());
  for (const int row : strays) row_confidence[row] = 0;
  if (solved.points) note_dominant_column(*solved.points, labels, run);

  const Array<int> number = guided.settle(row_labels);
  for (int& label : labels) label = number[label];
  report.sizes.assign(static_cast<std::size_t>(k), 0);
  for (int& label : row_labels) ++Span<int>(report.sizes)[label = number[label]];

  report.clusterer = clusterer.name;
  report.candidates = chosen.candidates;
  if (k <= pairs.count) {
    report.next_eigenvalue = pairs.values[std::min<Index>(k, pairs.values.size() - 1)];
    report.gap = report.next_eigenvalue - pairs.values[k - 1];
  }
  report_cuts(Partition(solved.graph, std::move(labels), k, run), report);
  ChosenCount settled = chosen;
  settled.clusters = k;
  add_notes(decomposition, count, settled, confidence, run);
  run.finish();
  result.report = std::move(report);
  return result;
}

}  // namespace spectral::detail
