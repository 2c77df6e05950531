#pragma once

#include "spectral/defaults/auto_clusterer.hpp"
#include "spectral/defaults/steps/count_by_gap.hpp"
#include "spectral/defaults/steps/count_by_merging.hpp"
#include "spectral/guidance/precompiled.hpp"

namespace spectral {

namespace detail {
template <class = void>
ChosenCount default_count(const Counting& counting);
}  // namespace detail

/// The default rule for k. In low dimension it takes the best gap in the spectrum. In high
/// dimension and in networks it counts on a contracted graph, so its cost hardly depends on `max`.
///
/// If `min` is 1, the answer is 1 unless the data has a cut that chance does not explain.
struct AutoK {
  int min = 1;
  int max = 20;
  /// A distance, in the data's own unit, that settles the count by average linkage: groups whose
  /// points are on average nearer are one cluster. Throws for input without distances.
  std::optional<double> same_within{};

  [[nodiscard]] ChosenCount choose(const Counting& counting) const {
    if (same_within) return detail::count_within(*same_within, counting);
    return detail::default_count(counting);
  }
};

namespace detail {

/// Whether the rows are copies of a few points, each of which is then a cluster with no spread.
inline bool are_all_repeated(const Counting& counting) {
  const Graph& graph = counting.solved.graph;
  if (!graph.facts().follows_points || graph.size() > counting.most) return false;
  double unrepeated = 0;
  for (int i = 0; i < graph.size(); ++i)
    unrepeated += points_at(graph, i) < tuning::least_group ? points_at(graph, i) : 0;
  return unrepeated <= tuning::unrepeated_share * points_in(graph);
}

/// Whether the groups link at random, so that broader groups take in few of the edges between them.
inline bool are_unrelated(const StandingOut& groups, const MergeTree& tree) {
  const double taken = tree.coarse().weights.trace() - groups.inner;
  return taken > 0 && taken < tuning::related_share * (tree[tree.root()].volume - groups.inner);
}

/// Whether the groups that stand out in the tree are the clusters, and not tight spots within them.
/// Many that stand out less are the clusters if they form no broader ones, even if their number,
/// which their crumbs swell, is more than allowed.
inline bool are_clusters(const StandingOut& groups, const MergeTree& tree,
                         const Counting& counting) {
  using namespace tuning;
  const Graph& graph = counting.solved.graph;
  // The further `most` lies beyond what a contracted graph can count, the less that is meant.
  const double range =
      std::max(natural_range, graph.facts().network ? 0 : 1.0 * counting.most / most_coarse_groups);
  if (groups.count < counting.least || groups.count > range * counting.most) return false;
  const double bar = has_shapes(graph) ? clear_contrast_in_shapes : clear_contrast;
  const bool clear = groups.count <= counting.most && groups.contrast > bar;
  if (std::min(groups.count, counting.most) <= many_clusters)
    return clear && counting.most > most_reported && graph.facts().dimension > tree_dimension;
  if (clear || has_shapes(graph)) return clear;
  if (groups.contrast < (counting.least == 1 ? contrast_against_one : fair_contrast)) return false;
  if (groups.contrast > chance_contrast && groups.count <= crumb_allowance * counting.most &&
      are_unrelated(groups, tree))
    return true;
  return tree.coarse().points.size() < 2 ||
         coarse_spectrum(tree.coarse(), 0, 2, counting.run)[1] > broad_structure;
}

/// A count that had no rivals.
inline ChosenCount sole_count(int count, bool beyond_most = false) {
  ChosenCount chosen(count);
  chosen.candidates = {{count, 1}};
  chosen.beyond_most = beyond_most;
  return chosen;
}

template <class>
ChosenCount default_count(const Counting& counting) {
  using namespace tuning;
  const SolvedGraph& solved = counting.solved;
  const int least = counting.least;
  const int most = counting.most;
  if (least == most || are_all_repeated(counting)) {
    if (most <= many_clusters) counting.solve(most + 1, std::max(2, most));
    return sole_count(most);
  }
  const bool shapes = has_shapes(solved.graph);
  if (is_dense(solved.graph) || (shapes && most <= many_clusters)) return count_shapes(counting);

  const MergeTree tree(solved, least, most, counting.run);
  const StandingOut groups = standing_out(tree);
  if (are_clusters(groups, tree, counting)) {
    const bool beyond = groups.count > most;
    ChosenCount chosen = sole_count(std::min(groups.count, most), beyond);
    Array<int> labels = beyond ? cut_cheapest(tree, groups, most) : tree.labels(groups.splits);
    chosen.proposal = to_vector(mended(solved, std::move(labels), chosen.clusters, counting.run));
    return chosen;
  }
  const bool too_many = groups.count > most && groups.contrast > clear_contrast_in_shapes;
  if (least > many_clusters || (too_many && most > many_clusters))
    return sole_count(std::clamp(groups.count, least, most), too_many);
  if (!shapes) return count_communities(tree, counting);
  const int many = widest_coarse_gap(tree.coarse(), most, counting.run);
  if (many > many_clusters) return sole_count(many);
  return count_shapes({least, many_clusters, solved, counting.solve, counting.run});
}

}  // namespace detail

}  // namespace spectral
