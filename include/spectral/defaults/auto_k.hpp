#pragma once

#include "spectral/defaults/auto_clusterer.hpp"
#include "spectral/defaults/steps/count_by_gap.hpp"
#include "spectral/defaults/steps/count_by_merging.hpp"
#include "spectral/guidance/precompiled.hpp"

namespace spectral {

struct AutoK;

namespace detail {
template <class = void>
ChosenCount default_count(const AutoK& rule, const Counting& counting);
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
    return detail::default_count(*this, counting);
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

inline ChosenCount proposing(const Array<int>& labels, int count) {
  ChosenCount chosen(count);
  chosen.candidates = {{count, 1}};
  chosen.proposal = to_vector(labels);
  return chosen;
}

/// Makes another count the winner, with a score above the others.
inline void overrule(ChosenCount& chosen, int count) {
  if (count == chosen.clusters) return;
  std::vector<Candidate>& all = chosen.candidates;
  double best = 0;
  for (const Candidate& candidate : all) best = std::max(best, candidate.score);
  auto place = std::ranges::lower_bound(all, count, {}, &Candidate::clusters);
  if (place == all.end() || place->clusters != count) place = all.insert(place, {count, 0});
  place->score = best > 0 ? 2 * best : 1;
  chosen.clusters = count;
  chosen.beyond_most = false;
}

/// By the graph's own spectrum. If its pieces are chance, straight cuts may still find groups.
inline ChosenCount count_shapes(const Counting& counting) {
  const SolvedGraph& solved = counting.solved;
  ChosenCount chosen = count_by_gap(counting);
  if (counting.least > 1 || chosen.clusters == 1 || chosen.beyond_most) return chosen;
  const Division pieces = judge_division(solved, chosen.clusters, counting.run);
  if (pieces == Division::groups) return chosen;
  overrule(chosen, 1);

  const Space* points = coordinates_of(solved, tuning::most_trial_columns);
  if (pieces != Division::chance || points == nullptr) return chosen;
  const int most = std::min(counting.most, tuning::most_trial_clusters);
  StraightCuts cuts(solved, *points, most, counting.run);
  for (int k = most; k > 1 && chosen.proposal.empty(); --k) {
    if (!cuts.find(k)) continue;
    overrule(chosen, k);
    chosen.proposal = to_vector(cuts.labels());
  }
  return chosen;
}

/// Whether k clusters would be crumbs beside one that holds nearly all, and that has a cheap cut.
inline bool has_only_crumbs(const SolvedGraph& solved, int k, Run& run) {
  if (k >= solved.pairs.vectors.cols()) return false;
  const Sample sample = sample_of(solved, k, run);
  const Array<double> shares = TrialLabeling(solved, sample, k, 1, run).shares();
  return *std::max_element(shares.begin(), shares.end()) > 1 - tuning::tiny_share &&
         has_cheap_cut(solved, k, run);
}

/// By the contracted graph. The spectrum is solved only for the count found, to confirm it.
inline ChosenCount count_communities(const MergeTree& tree, const Counting& counting) {
  const SolvedGraph& solved = counting.solved;
  ChosenCount chosen = count_by_merging(tree.coarse(), counting);
  const int k = chosen.clusters;
  if (k > tuning::many_clusters) return chosen;
  counting.solve(counting.most <= tuning::most_reported ? counting.most + 1 : k, k);
  if (!solved.graph.facts().network && k < counting.most &&
      has_only_crumbs(solved, k, counting.run)) {
    return count_communities(tree, {k + 1, counting.most, solved, counting.solve, counting.run});
  }
  if (solved.graph.facts().network) {
    overrule(chosen, std::clamp(count_communities(solved, counting.run), counting.least, k));
  } else if (counting.least == 1 && !chosen.beyond_most &&
             !has_cheap_cut(solved, 1, counting.run)) {
    overrule(chosen, 1);
  }
  return chosen;
}

/// Whether the groups that stand out in the tree are the clusters, and not tight spots within them.
inline bool are_clusters(const MergeTree& tree, int count, double contrast,
                         const Counting& counting) {
  using namespace tuning;
  const Graph& graph = counting.solved.graph;
  if (count <= many_clusters) {
    return counting.most > most_reported && graph.facts().dimension > tree_dimension &&
           contrast > clear_contrast;
  }
  if (has_shapes(graph)) return contrast > clear_contrast_in_shapes;
  if (contrast > clear_contrast) return true;
  if (contrast < (counting.least == 1 ? contrast_against_one : fair_contrast)) return false;
  return tree.coarse().points.empty() ||
         coarse_spectrum(tree.coarse(), 0, std::min<Index>(2, tree.coarse().points.size()),
                         counting.run)[1] > broad_structure;
}

template <class>
ChosenCount default_count(const AutoK& /*rule*/, const Counting& counting) {
  using namespace tuning;
  const SolvedGraph& solved = counting.solved;
  if (counting.least == counting.most || are_all_repeated(counting)) {
    if (counting.most <= many_clusters) counting.solve(counting.most + 1, counting.most);
    ChosenCount chosen(counting.most);
    chosen.candidates = {{counting.most, 1}};
    return chosen;
  }
  const bool by_gap = has_shapes(solved.graph) || is_dense(solved.graph);
  if (by_gap && (counting.most <= many_clusters || is_dense(solved.graph)))
    return count_shapes(counting);

  const MergeTree tree(solved, counting.least, counting.most, counting.run);
  const auto [count, contrast, labels] = tree.natural();
  if (count >= counting.least && count <= counting.most &&
      are_clusters(tree, count, contrast, counting)) {
    return proposing(mended(solved, labels, count, counting.run), count);
  }
  if (counting.least > many_clusters ||
      (by_gap && count > counting.most && contrast > clear_contrast_in_shapes)) {
    ChosenCount chosen(std::clamp(count, counting.least, counting.most));
    chosen.beyond_most = count > counting.most;
    return chosen;
  }
  if (!by_gap) return count_communities(tree, counting);
  const int many = widest_coarse_gap(tree.coarse(), counting.most, counting.run);
  if (many > many_clusters) return many;
  return count_shapes({counting.least, many_clusters, solved, counting.solve, counting.run});
}

}  // namespace detail

}  // namespace spectral
