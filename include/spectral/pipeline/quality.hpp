#pragma once

// How far to trust a partition: its cuts, a confidence per vertex, and notes in plain words.

#include "spectral/core/partition.hpp"
#include "spectral/pipeline/decomposition.hpp"

namespace spectral::detail {

inline void report_cuts(const Partition& partition, Report& report) {
  const Array<Partition::Cluster>& clusters = partition.clusters();
  double whole = 0;
  for (const Partition::Cluster& cluster : clusters) whole += cluster.volume;
  for (const Partition::Cluster& cluster : clusters) {
    const double cut = cluster.cut;
    const double volume = cluster.volume;
    report.ncut += cluster.ncut();
    report.modularity +=
        whole > 0 ? (volume - cut) / whole - (volume / whole) * (volume / whole) : 0;
    report.conductance.push_back(cut > 0 ? cut / std::max(cut, std::min(volume, whole - volume))
                                         : 0);
  }
}

inline Array<float> confidences(const Embedding& embedding, const Array<int>& labels) {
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
    run.note(report.strays,
             " stray points, in components too small to be clusters, were left out of the "
             "eigenproblem and have confidence 0.");
  }
  const double last = clusters <= pairs.count ? pairs.values[clusters - 1] - pairs.values[0] : 0;
  if (clusters > 1 && pairs.nullity <= clusters && clusters < pairs.values.size() &&
      report.gap < 0.1 * last) {
    run.note("Eigenvalues ", clusters, " and ", clusters + 1,
             " are within 10 %, so other partitions are about as good. The data may not have ",
             clusters, " clusters", count.is_rule() ? "." : "; AutoK scores other counts.");
  }
  if (count.is_rule() && clusters == decomposition.most() && clusters < decomposition.distinct() &&
      report.candidates.size() > 1) {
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
