#pragma once

// How far to trust a partition: its cuts, and a confidence for each vertex.

#include "spectral/clusterer/embedding.hpp"
#include "spectral/clusterer/partition.hpp"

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
  const SolvedGraph& solved = embedding.solved;
  bool blind =
      embedding.rows.cols() < embedding.clusters || solved.pairs.nullity > embedding.clusters;
  for (Index i = 0; i < labels.size() && solved.has_strays(); ++i)
    blind = blind || labels[i] != labels[solved.host(i)];
  if (blind) {
    return confidences_by_vote(embedding.solved.graph, labels, embedding.clusters, embedding.run);
  }
  const RowMatrix<float>& rows = embedding.rows;
  Array<float> confidence(rows.rows(), 1.0F);
  if (embedding.clusters == 1) return confidence;
  Block<float> centers = RowMatrix<float>::Zero(embedding.clusters, rows.cols());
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

}  // namespace spectral::detail
