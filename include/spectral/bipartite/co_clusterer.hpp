#pragma once

#include "spectral/bipartite/side_product.hpp"
#include "spectral/clusterer/embedding.hpp"
#include "spectral/clusterer/kmeans.hpp"
#include "spectral/clusterer/tally.hpp"

namespace spectral::detail {

/// The default for a table such as documents by words: k-means on the rows of the embedding, then
/// on the rows of the table, which know far more. Each column goes to the cluster that uses it most
/// beyond chance.
struct CoClusterer {
  static constexpr std::string_view name = "AutoClusterer";
  int rows;

  [[nodiscard]] static int vectors_needed(const Graph& /*graph*/, int clusters) { return clusters; }

  [[nodiscard]] std::vector<int> label(const Embedding& embedding) const {
    Array<int> labels = first_labels(embedding);
    labels.resize(embedding.solved.graph.size());
    for (int step = 0; step < table_steps && follow_profiles(embedding, labels); ++step) {
    }
    label_columns(embedding, labels);
    return to_vector(labels);
  }

 private:
  // More steps, or a larger sample, change the accuracy on text by less than 0.01.
  static constexpr int table_steps = 2;
  static constexpr Index least_sample = 1024;
  static constexpr Index sample_per_cluster = 32;
  // Restarts share a fixed effort: they are cheap and matter where clusters are few.
  static constexpr int centers_in_restarts = 24;

  [[nodiscard]] Array<int> first_labels(const Embedding& embedding) const {
    const Graph& graph = embedding.solved.graph;
    Run& run = embedding.run;
    const int k = embedding.clusters;
    Array<int> used;
    for (int i = 0; i < rows; ++i) {
      if (graph.degrees()[i] > 0) used.push_back(i);
    }
    Array<int> sample = Random(run.options().seed)
                            .sample(used.size(), std::max(least_sample, sample_per_cluster * k));
    Array<double> weights;
    for (int& i : sample) {
      i = used[i];
      weights.push_back(embedding.weights.empty() ? 1 : embedding.weights[i]);
    }
    const int restarts = std::clamp(centers_in_restarts / k, 1, 4);
    const Block<float> centers =
        best_centers(rows_at(embedding.rows, sample), weights, k, restarts, 1e-2, run);
    Array<int> labels(rows, 0);
    assign(rows_at(embedding.rows, sequence(rows)), centers, labels, run);
    return labels;
  }

  // Moves each row to the cluster whose summed rows it has the highest cosine with, the columns
  // scaled as in the Laplacian. False if it moves none, or would empty a cluster.
  bool follow_profiles(const Embedding& embedding, Array<int>& labels) const {
    const Graph& graph = embedding.solved.graph;
    const Eigen::VectorXd& mass = embedding.solved.pencil.mass;
    const int k = embedding.clusters;
    Side profiles{rows, RowMatrix<float>::Zero(graph.size() - rows, round_up(k, lanes))};
    Side nearness{0, RowMatrix<float>::Zero(rows, profiles.block.cols())};
    for (int i = 0; i < rows; ++i) nearness.block(i, labels[i]) = 1;
    gather_side(graph, nearness, mass, profiles, embedding.run);
    gather_side(graph, profiles, mass, nearness, embedding.run);

    Array<double> scales(k, 0.0);
    for (int i = 0; i < rows; ++i) scales[labels[i]] += mass[i] * nearness.block(i, labels[i]);
    for (double& scale : scales) scale = scale > 0 ? 1 / std::sqrt(scale) : 0;
    Array<int> next = labels;
    Array<int> sizes(k, 0);
    bool moved = false;
    for (int i = 0; i < rows; ++i) {
      const float* near = &nearness.block(i, 0);
      double best = near[labels[i]] * scales[labels[i]];
      for (int c = 0; c < k; ++c) {
        if (near[c] * scales[c] <= best) continue;
        best = near[c] * scales[c];
        next[i] = c;
        moved = true;
      }
      ++sizes[next[i]];
    }
    for (int c = 0; c < k; ++c) moved = moved && (sizes[c] > 0 || scales[c] == 0);
    if (moved) labels = std::move(next);
    return moved;
  }

  void label_columns(const Embedding& embedding, Array<int>& labels) const {
    const Graph& graph = embedding.solved.graph;
    const double total = graph.degrees().head(rows).sum();
    Array<double> shares(embedding.clusters, 0.0);
    for (int i = 0; i < rows; ++i) shares[labels[i]] += graph.degrees()[i] / total;
    embedding.run.parallel_for(graph.size() - rows, graph.grain(), [&](Index begin, Index end) {
      Tally towards(embedding.clusters);
      for (Index j = rows + begin; j < rows + end; ++j) {
        towards.count(graph, j, [&](int i) { return labels[i]; });
        std::pair<double, int> best{-graph.degrees()[j], 0};
        for (const int c : towards.groups()) {
          best = std::max(best, {towards[c] - graph.degrees()[j] * shares[c], c});
        }
        labels[j] = best.second;
      }
    });
  }
};

}  // namespace spectral::detail
