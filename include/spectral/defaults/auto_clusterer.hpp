#pragma once

#include "spectral/defaults/steps/centroid_votes.hpp"
#include "spectral/defaults/steps/even_out.hpp"
#include "spectral/defaults/steps/linkage.hpp"
#include "spectral/defaults/steps/shapes.hpp"
#include "spectral/defaults/steps/straight_cuts.hpp"
#include "spectral/defaults/steps/tree_cuts.hpp"

namespace spectral {

namespace detail {

/// Moves single vertices to where they have more weight.
inline void follow_neighbors(const Graph& graph, Array<int>& labels, int k, Run& run) {
  Partition partition(graph, std::move(labels), k, run);
  partition.raise_modularity();
  labels = partition.labels();
}

/// Mends the borders of clusters from a merge tree.
inline Array<int> mended(const SolvedGraph& solved, Array<int> labels, int k, Run& run) {
  follow_neighbors(solved.graph, labels, k, run);
  move_to_near_centroids(solved, labels, k, run);
  return labels;
}

inline void follow_hosts(const SolvedGraph& solved, Array<int>& labels) {
  for (int i = 0; i < labels.size() && solved.has_strays(); ++i) labels[i] = labels[solved.host(i)];
}

/// Many clusters, without eigenvectors. Unless about k groups stand out, the cheapest splits would
/// only shave off tight spots.
inline Array<int> tree_labels(const SolvedGraph& solved, int k, Run& run) {
  const MergeTree tree(solved, k, k, run);
  const StandingOut groups = standing_out(tree);
  if (std::max(groups.count, k) <= tuning::natural_range * std::min(groups.count, k)) {
    return mended(solved, cut_cheapest(tree, groups, k), k, run);
  }
  Array<int> labels = cut_evenly(tree, k);
  follow_hosts(solved, labels);
  if (solved.graph.facts().dimension <= tuning::cloud_dimension ||
      k > tuning::most_voting_centroids) {
    return mended(solved, std::move(labels), k, run);
  }
  vote_with_centroids(solved, labels, k, tuning::centroid_steps, run);
  return labels;
}

/// Takes straight cuts through deep valleys, if there are any and they give other clusters. Tiny
/// clusters among them only go to `small`, as do islands that the labels pass over.
inline void try_straight_cuts(const SolvedGraph& solved, Labeling& labeling, int k, double least,
                              SmallGroups& small, Run& run) {
  const Space* points = coordinates_of(solved, tuning::most_trial_columns);
  if (points == nullptr || k > tuning::most_trial_clusters) return;
  StraightCuts cuts(solved, *points, k, run);
  if (cuts.find(k)) {
    if (!cuts.differ_from(labeling.of)) return;
    const Partition rival(solved.graph, cuts.labels(), k, run);
    if (rival.smallest() < least * points_in(solved.graph))
      return small.offer(rival.labels(), k, true);
    labeling = {rival.labels(), true};
  } else if (!labeling.clear) {
    for (const int cell : cuts.find_islands(k + tuning::spare_centers)) {
      if (!cuts.is_among(cell, labeling.of, k)) small.offer_island(cuts.labels(), cell);
    }
  }
}

template <class = void>
std::vector<int> default_labels(const Embedding& embedding) {
  if (!embedding.proposal.empty()) return {embedding.proposal.begin(), embedding.proposal.end()};
  const SolvedGraph& solved = embedding.solved;
  const Graph& graph = solved.graph;
  const int k = embedding.clusters;
  Run& run = embedding.run;

  // A small cluster may be why a rule chose this count.
  SmallGroups small(solved, k, run);
  const double least = embedding.chosen ? 0 : small.tiny();
  Labeling labeling{labels_of_components(solved, k, least, run), true};
  if (labeling.of.empty() && k > tuning::many_clusters && solved.pencil.economical) {
    return to_vector(tree_labels(solved, k, run));
  }

  if (labeling.of.empty()) {
    labeling = (has_shapes(graph) ? shape_labels : community_labels)(solved, k, least, small, run);
    if (graph.facts().network) follow_neighbors(graph, labeling.of, k, run);
    vote_with_centroids(solved, labeling.of, k, votes_needed(graph, labeling.of, labeling.clear),
                        run);
    follow_hosts(solved, labeling.of);
  }
  try_straight_cuts(solved, labeling, k, least, small, run);
  small.promote(labeling.of);
  if (!labeling.clear && has_shapes(graph)) draw_gaussian_borders(solved, labeling.of, k, run);
  return to_vector(labeling.of);
}

}  // namespace detail

/// The default: k-means on the eigenvectors, checked on the graph and on the points. A clear gap
/// after eigenvalue k ends the search. Otherwise it looks at wider scales too, and a small group
/// takes a cluster only if the alternative is to cut a group that has no cheap cut. Above 64
/// clusters it contracts the graph, and needs no eigenvectors. docs/defaults.md has the steps.
struct AutoClusterer {
  static constexpr std::string_view name = "AutoClusterer";

  [[nodiscard]] static int vectors_needed(const Graph& /*graph*/, int clusters) {
    return clusters > detail::tuning::many_clusters ? 0 : detail::useful_vectors(clusters);
  }

  [[nodiscard]] static std::vector<int> label(const Embedding& embedding) {
    return detail::default_labels(embedding);
  }
};

}  // namespace spectral
