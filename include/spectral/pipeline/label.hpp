#pragma once

// The second half of a fit: from eigenpairs to a result.

#include "spectral/pipeline/quality.hpp"
#include "spectral/pipeline/recipe.hpp"
#include "spectral/result.hpp"

namespace spectral::detail {

inline Array<int> cluster(const Embedded& embedded, const Embedding& embedding,
                          const ClustererStep& clusterer) {
  const int k = embedding.clusters;
  const Index n = embedding.rows.rows();
  if (k == 1) return {n, 0};
  if (embedded.components.count() >= k &&
      (embedded.pairs.nullity >= k || embedded.pencil.without_strays) && !clusterer.label) {
    Array<int> labels = embedded.components.of;
    for (int& label : labels) label = label < k ? label : 0;
    return labels;
  }
  const Array<int> labels(clusterer.label ? clusterer.label(embedding)
                                          : AutoClusterer::label(embedding));
  if (labels.size() != n) {
    fail("the clusterer gave ", labels.size(), " labels; it must give one for each of the ", n,
         " rows");
  }
  for (Index i = 0; i < n; ++i) {
    if (labels[i] < 0 || labels[i] >= k) {
      fail("the clusterer gave label ", labels[i], "; it must be from 0 to ", k - 1);
    }
  }
  return labels;
}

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

/// The first `count` eigenvectors under the caller's row numbers, optionally with unit rows.
template <class Scalar>
RowMatrix<Scalar> eigenvector_rows(const Embedded& embedded, Index count, bool unit, Run& run) {
  RowMatrix<Scalar> rows = allocate<Scalar>(embedded.vertex_of_row.size(), count);
  // On a vertex of tiny degree, an eigenvector of L_rw may be too large for a float.
  static constexpr double most = std::numeric_limits<Scalar>::max();
  run.parallel_for(rows.rows(), grain_for(count), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      prefetch(&embedded.pairs.vectors(embedded.vertex_of_row[std::min(row + 16, end - 1)], 0),
               count);
      const int vertex = embedded.vertex_of_row[row];
      const double* u = &embedded.pairs.vectors(vertex, 0);
      double factor =
          embedded.pencil.unit_rows && !unit ? std::sqrt(embedded.pencil.mass[vertex]) : 1;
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

template <class Scalar>
Result<Scalar> label_embedded(const Embedded& embedded, const ClusterCount& count,
                              const ClustererStep& clusterer, const Options& options) {
  Run run(options, embedded.report);
  run.enter(Stage::label);
  Report& report = run.report();
  const Eigenpairs& pairs = embedded.pairs;
  report.clusterer = clusterer.name;
  const int k = count.choose(embedded, embedded.most_clusters, run);
  report.next_eigenvalue = pairs.values[std::min<Index>(k, pairs.values.size() - 1)];
  report.gap = report.next_eigenvalue - pairs.values[k - 1];

  Embedding embedding{
      embedded_rows(pairs.vectors, {}, Eigen::VectorXd::Ones(k), embedded.pencil.unit_rows, run),
      k,
      embedded.graph.vertex_weights(),
      count.is_rule(),
      embedded,
      run};
  Array<int> labels = cluster(embedded, embedding, clusterer);
  complete(embedding, embedded.first_copy, labels);
  const Array<float> confidence = confidences(embedding, labels);
  embedding.rows = {};

  const auto rows = static_cast<std::size_t>(embedded.vertex_of_row.size());
  Result<Scalar> result{
      .labels = std::vector<int>(rows),
      .clusters = k,
      .eigenvalues = pairs.values.head(pairs.count).cast<Scalar>(),
      .embedding = eigenvector_rows<Scalar>(embedded, k, embedded.pencil.unit_rows, run),
      .confidence = std::vector<float>(rows)};
  const Span<int> row_labels(result.labels);
  const Span<float> row_confidence(result.confidence);
  run.parallel_for(row_labels.size(), grain_for(2), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      row_labels[row] = labels[embedded.vertex_of_row[row]];
      row_confidence[row] = confidence[embedded.vertex_of_row[row]];
    }
  });
  for (const int row : embedded.stray_rows) row_confidence[row] = 0;

  const Array<int> number = renumbering(row_labels, k);
  for (int& label : labels) label = number[label];
  report.sizes.assign(static_cast<std::size_t>(k), 0);
  for (int& label : row_labels) ++Span<int>(report.sizes)[label = number[label]];
  report_cuts(embedded, Partition(embedded.graph, std::move(labels), k, run), report);
  add_notes(embedded, count, k, run);
  run.finish();
  result.report = std::move(report);
  return result;
}

}  // namespace spectral::detail
