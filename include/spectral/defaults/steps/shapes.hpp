#pragma once

// Labels in low dimension, where clusters are dense regions of any shape.

#include "spectral/defaults/steps/mixture.hpp"
#include "spectral/defaults/steps/small_groups.hpp"
#include "spectral/defaults/steps/tree_cuts.hpp"
#include "spectral/defaults/steps/trial_labeling.hpp"

namespace spectral::detail {

/// Whether a labelling merged from a finer one cuts so much less that it pays for the entropy it
/// loses. It pays more on curves, where chance alone leaves gaps that are cheap to cut.
inline bool cuts_less(const Partition& rival, Partition holder, double tiny, double dimension) {
  if (rival.smallest() < std::min(tiny, holder.smallest()) || rival.smallest() == 0) return false;
  const double loss = std::max(0.0, entropy(holder.shares()) - entropy(rival.shares()));
  const double price = (tuning::ncut_margin + tuning::entropy_price * loss) *
                       std::pow(std::max(1.0, 2 / dimension), 2);
  const double bar = rival.ncut() * std::exp(price);
  if (holder.ncut() <= bar) return false;
  holder.lower_ncut();
  return holder.ncut() > bar;
}

/// k-means on the embedding, with a cluster more for each that has less than the share `least`.
/// Those go to `small`, and join the cluster that they are best linked to.
inline Labeling shape_labels(const SolvedGraph& solved, int k, double least, SmallGroups& small,
                             Run& run) {
  const Graph& graph = solved.graph;
  const auto width =
      static_cast<int>(std::min<Index>(useful_vectors(k), solved.pairs.vectors.cols()));
  const Sample sample = sample_of(solved, width, run);
  const auto trial = [&](int count) {
    TrialLabeling made(solved, sample, count, tuning::sample_steps, run);
    made.diffuse(width);
    return made;
  };
  const TrialLabeling plain = trial(k);
  TrialLabeling found = plain;
  while (found.sizable(least) < k && found.count() + k - found.sizable(least) < width) {
    found = trial(found.count() + k - found.sizable(least));
  }
  if (found.sizable(least) < k && solved.pencil.economical && width > k) {
    // Tiny groups have taken the eigenvectors, so the broad ones must come from the merge tree.
    small.offer(plain.labels_for_all(1), k, false);
    return {cut_evenly(MergeTree(solved, k, k, run), k)};
  }
  if (found.sizable(least) < k) found = plain;
  if (width <= k ||
      (found.count() == k && gap_after(solved.pairs, k) > tuning::clear_gap_in_shapes)) {
    return {plain.labels_for_all(tuning::final_steps), true};
  }

  Partition first(graph, found.labels_for_all(tuning::final_steps + 1), found.count(), run);
  if (found.count() > k) small.offer(first.labels(), found.count(), false);
  first.merge_down_to(k, least * points_in(graph));

  // k-means cuts a long cluster in two sooner than it parts two close ones. Merging undoes that.
  Partition second(graph,
                   TrialLabeling(solved, sample, width, tuning::quick_steps, run).labels_for_all(1),
                   width, run);
  second.lower_ncut();
  second.merge_down_to(k, 0);
  second.lower_ncut();
  const double tiny = small.tiny() * points_in(graph);
  return {(cuts_less(second, first, tiny, graph.facts().dimension) ? second : first).labels()};
}

/// Undoes the moves that do not reach out from their new cluster along the graph's edges. A wide
/// Gaussian would otherwise claim the far side of a narrow one.
inline Array<int> without_islands(const Graph& graph, const Array<int>& before,
                                  const Array<int>& after, Run& run) {
  Array<int> labels = before;
  Array<int> open = indices_where(graph.size(), [&](int i) {
    return after[i] != before[i] && weight_leaving(graph, before, i) > 0;
  }, run);
  while (!open.empty()) {
    const int i = open.back();
    open.pop_back();
    if (labels[i] == after[i]) continue;
    double towards = 0;
    graph.for_each_neighbor(
        i, [&](int j, double weight) { towards += labels[j] == after[i] ? weight : 0; });
    if (towards < tuning::attached_share * graph.degrees()[i]) continue;
    labels[i] = after[i];
    graph.for_each_neighbor(i, [&](int j, double) {
      if (labels[j] != after[j]) open.push_back(j);
    });
  }
  return labels;
}

/// Where clusters overlap, the cheapest cut follows the noise, and Gaussians place the border
/// better. They may double the cut, or raise it further for the likelihood that they gain.
inline void draw_gaussian_borders(const SolvedGraph& solved, Array<int>& labels, int k, Run& run) {
  const Space* points = coordinates_of(solved, tuning::most_mixture_columns);
  if (points == nullptr || k > tuning::most_trial_clusters) return;
  const Mixture mixture(*points, solved.graph.vertex_weights(), labels, k, run);
  if (!(mixture.gain() > 0)) return;
  const Partition holder(solved.graph, labels, k, run);
  const Partition rival(solved.graph, without_islands(solved.graph, labels, mixture.labels(), run),
                        k, run);
  const bool affordable =
      rival.ncut() < 2 * holder.ncut() * std::exp(tuning::cut_per_likelihood * mixture.gain());
  if (affordable && 2 * rival.smallest() > holder.smallest()) labels = rival.labels();
}

}  // namespace spectral::detail
