#pragma once

// How far to trust a partition: its cuts, a confidence per vertex, and notes in plain words.

#include "spectral/clusterer/partition.hpp"
#include "spectral/pipeline/decomposition.hpp"

namespace spectral::detail {

inline void report_cuts(const Partition& partition, Report& report) {
  const Array<Partition::Cluster>& clusters = partition.clusters();
  const double whole = partition.total(&Partition::Cluster::volume);
  report.modularity = partition.modularity();
  for (const Partition::Cluster& cluster : clusters) {
    const double cut = cluster.cut;
    const double volume = cluster.volume;
    report.ncut += cluster.ncut();
    report.conductance.push_back(cut > 0 ? cut / std::max(cut, std::min(volume, whole - volume))
                                         : 0);
  }
}

/// 1 - (weight towards the best other cluster) / (weight towards the own), or 0 if that is less.
inline Array<float> confidences_by_vote(const Graph& graph, const Array<int>& labels, int clusters,
                                        Run& run) {
  Array<float> confidence(graph.size());
  run.parallel_for(graph.size(), graph.grain() + clusters / 4, [&](Index begin, Index end) {
    Tally towards(clusters);
    for (Index i = begin; i < end; ++i) {
      towards.count(graph, i, [&](int j) { return labels[j]; });
      double rival = 0;
      for (const int other : towards.groups())
        rival = std::max(rival, other != labels[i] ? towards[other] : 0);
      const double own = towards[labels[i]];
      confidence[i] = own > rival ? static_cast<float>(1 - rival / own) : 0;
    }
  });
  return confidence;
}

/// By the embedding, unless that cannot tell the clusters apart.
inline Array<float> confidences(const Embedding& embedding, const Array<int>& labels) {
  if (embedding.rows.cols() < embedding.clusters ||
      embedding.solved.pairs.nullity > embedding.clusters) {
    return confidences_by_vote(embedding.solved.graph, labels, embedding.clusters, embedding.run);
  }
  const RowMatrix<float>& rows = embedding.rows;
  Array<float> confidence(rows.rows(), 1.0F);
  if (embedding.clusters == 1) return confidence;
  RowMatrix<float> centers = RowMatrix<float>::Zero(embedding.clusters, rows.cols());
  move_to_means(rows, embedding.weights, labels, centers, embedding.run);
  const Centers table(centers);
  embedding.run.parallel_for(rows.rows(), matching_grain(rows, embedding.clusters),
                             [&](Index begin, Index end) {
    table.match(rows_of(rows, begin, end), [&](Index r, const Centers::Match& match) {
      const float own = (rows.row(begin + r) - centers.row(labels[begin + r])).squaredNorm();
      const float next = own + (match.second - match.best);
      confidence[begin + r] =
          match.center == labels[begin + r] && next > own ? 1 - std::sqrt(own / next) : 0;
    });
  });
  return confidence;
}

inline void add_notes(const Decomposition& decomposition, const ClusterCount& count,
                      const ChosenCount& chosen, Run& run) {
  const SolvedGraph& solved = decomposition.solved();
  const int clusters = chosen.clusters;
  const Report& report = run.report();
  const Eigenpairs& pairs = solved.pairs;
  if (clusters < count.least(std::numeric_limits<int>::max())) {
    run.note("There are only ", clusters,
             " distinct points, and copies share a label, so there are only ", clusters,
             " clusters.");
  }
  if (pairs.nullity > clusters) {
    run.note("The graph has ", report.components, " components, more than the ", clusters,
             " clusters, so whole components were merged. Raise k, or connect the graph with more "
             "neighbours or a larger radius or sigma.");
  } else if (report.strays > 0) {
    run.note(report.strays, " stray points, ",
             decomposition.empty_rows.empty() ? "" : "in empty rows or ",
             "in components too small to be clusters, were left out of the eigenproblem and have "
             "confidence 0.");
  }
  const double last = clusters <= pairs.count ? pairs.values[clusters - 1] - pairs.values[0] : 0;
  if (clusters > 1 && pairs.nullity <= clusters && clusters < pairs.values.size() &&
      report.gap < 0.1 * last) {
    run.note("Eigenvalues ", clusters, " and ", clusters + 1,
             " are within 10 %, so other partitions are about as good. The data may not have ",
             clusters, " clusters", count.is_rule() ? "." : "; AutoK scores other counts.");
  }
  if (chosen.beyond_most) {
    run.note("The data shows more than ", clusters,
             " clusters, so max is too low; raise max to see them all.");
  } else if (count.is_rule() && clusters == decomposition.most() &&
             clusters < decomposition.distinct() && report.candidates.size() > 1) {
    run.note(
        "The count chosen is the largest allowed; raise max to see whether there are more "
        "clusters.");
  }
  if (const auto worst = std::max_element(report.conductance.begin(), report.conductance.end());
      *worst > 0.5) {
    run.note("Cluster ", worst - report.conductance.begin(),
             " has more weight to the others than within itself; try a smaller k.");
  }
  if (solved.pencil.shift == 0 && solved.pencil.mass != solved.graph.degrees() &&
      !solved.pencil.unit_rows && last > 0 &&
      last > 0.5 * (solved.graph.degrees().array() / solved.pencil.mass.array()).minCoeff()) {
    run.note("Eigenvalue ", clusters,
             " is not well below the smallest degree, so its eigenvector may single out one point. "
             "Use RandomWalkLaplacian.");
  }
}

}  // namespace spectral::detail
