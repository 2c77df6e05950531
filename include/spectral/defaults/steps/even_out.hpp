#pragma once

// Labels in high dimension and in networks. Real collections hold many small, tight groups inside a
// few loose, broad ones, and the lowest eigenvectors each sit on one tight group.

#include "spectral/defaults/steps/small_groups.hpp"
#include "spectral/defaults/steps/tree_cuts.hpp"
#include "spectral/defaults/steps/trial_labeling.hpp"

namespace spectral::detail {

/// The damped eigenvectors' rows, spread over the whole graph. Each step diffuses them, whitens
/// them partly, and scales each row to length 1. Without that scaling nothing would change. With
/// it, a vector that sits on one tight group gains nothing from being large there, and gives way to
/// the broad structure that the group lies in.
inline Block<float> evened_rows(const SolvedGraph& solved, int k, int width, Run& run) {
  const Graph& graph = solved.graph;
  const Index n = graph.size();
  const Index padded_width = round_up(width, lanes);
  Block<float> rows = allocate<float>(n, padded_width);
  rows.rightCols(padded_width - width).setZero();
  rows.leftCols(width) =
      embedded_rows(solved.pairs.vectors, {}, damping(solved.pairs.values, k, width), true, run);

  const double mean = graph.degrees().mean();
  Array<double> mass(n);
  for (Index i = 0; i < n; ++i) mass[i] = graph.degrees()[i] > 0 ? graph.degrees()[i] : mean;
  const Operator walk(graph, std::move(mass), {}, {}, 0);
  const double rate = std::clamp(tuning::whitening * relative_value(solved.pairs, k),
                                 tuning::least_whitening, tuning::most_whitening);

  Block<float> next = allocate<float>(n, padded_width);
  const RowMatrix<double> zero = RowMatrix<double>::Zero(padded_width, padded_width);
  constexpr Index batch = 256;
  for (int step = 0; step < tuning::evening_steps; ++step) {
    const Block<double> gram =
        run.parallel_sum(n, batch, zero, [&](Index begin, Index end, RowMatrix<double>& sum) {
      Block<float> weighted(batch, padded_width);
      Block<float> part(padded_width, padded_width);
      for (Index first = begin; first < end; first += batch) {
        const Index count = std::min(batch, end - first);
        for (Index i = 0; i < count; ++i) {
          for_columns(padded_width, [share = static_cast<float>(walk.share(first + i)),
                                     from = &rows(first + i, 0),
                                     to = &weighted(i, 0)](Index c) { to[c] = share * from[c]; });
        }
        multiply(rows_of(weighted, 0, count).transposed(), &rows(first, 0), part.data(),
                 padded_width);
        sum += part.cast<double>();
      }
    });
    // Only the rows' directions and distances matter, so they may end up turned to the axes.
    const SymmetricEigen<double> axes = symmetric_eigen<double>(gram.topLeftCorner(width, width));
    Block<float> whiten = RowMatrix<float>::Zero(padded_width, padded_width);
    for (Index j = 0; j < width; ++j) {
      const double scale =
          std::pow(std::max(axes.values[j] / axes.values[width - 1], 1e-6), -rate / 2);
      for (Index i = 0; i < width; ++i)
        whiten(i, j) = static_cast<float>(scale * axes.vectors(i, j));
    }
    run.parallel_for(n, graph.grain(), [&](Index begin, Index end) {
      Block<float> moved(end - begin, padded_width);
      walk.apply(strided(rows), begin, end, moved.data());
      moved = rows.middleRows(begin, end - begin) - moved;
      multiply(strided(moved), whiten.data(), &next(begin, 0), padded_width);
      for (Index i = begin; i < end; ++i) next.row(i).normalize();
    });
    std::swap(rows, next);
  }
  return rows;
}

/// k-means on the embedding. Without a clear gap it is tried again on evened rows, from several
/// starts and merged down from finer labellings, and the highest modularity wins.
inline Labeling community_labels(const SolvedGraph& solved, int k, double least, SmallGroups& small,
                                 Run& run) {
  const Graph& graph = solved.graph;
  const auto width =
      static_cast<int>(std::min<Index>(useful_vectors(k), solved.pairs.vectors.cols()));
  const Sample sample = sample_of(solved, width, run);
  const double gap = gap_after(solved.pairs, k);
  TrialLabeling plain(solved, sample, k, tuning::sample_steps, run);
  const bool sizable = plain.sizable(least) == k;
  const bool tight = plain.sizable(tuning::even_share / k) == k && gap > tuning::fair_gap &&
                     plain.tightness() > tuning::tight_rows;
  const bool clear = width <= k || !(solved.pairs.values[k] > solved.pairs.values[0]) || tight ||
                     (gap > tuning::clear_gap && (sizable || !has_cheap_cut(solved, k, run)));
  if (!is_dense(graph)) plain.diffuse(width);
  if (clear || is_dense(graph)) return {plain.labels_for_all(tuning::final_steps), true};

  const Partition first(graph, plain.labels_for_all(tuning::final_steps), k, run);
  if (least > 0) small.offer(first.labels(), k, false);
  Labeling best{first.labels()};
  double highest =
      first.modularity() *
      (first.smallest() >= small.tiny() * points_in(graph) ? std::pow(gap, tuning::gap_credit) : 1);

  const Block<float> rows = evened_rows(solved, k, width, run);
  const int restarts = graph.facts().network ? tuning::network_restarts : tuning::restarts;
  const Sample few = sample_by(solved, static_cast<double>(tuning::restart_sample * (k + 1)), 1,
                               [](int) { return 0.0; }, run);
  const Block<float> sampled = rows_at(rows, few.vertices);
  Array<Block<float>> centers(restarts + tuning::finer_restarts);
  run.parallel_for(centers.size(), 1, [&](Index r, Index) {
    const Index count = r < restarts ? k : std::min<Index>(width, sampled.rows());
    centers[r] =
        seeded_centers(sampled, few.weights, count, Random(run.options().seed, r + 1), run);
    lloyd(sampled, few.weights, centers[r], tuning::quick_steps, 10 * tuning::settled_share, run);
  });
  // Large graphs are shared out within a trial, and small ones a trial to a thread.
  Array<std::optional<Partition>> rivals(graph.size() > 64 * graph.grain() ? 1 : centers.size());
  for (Index first_trial = 0; first_trial < centers.size(); first_trial += rivals.size()) {
    run.parallel_for(rivals.size(), 1, [&](Index r, Index) {
      RowMatrix<float>& start = centers[first_trial + r];
      const auto count = static_cast<int>(start.rows());
      rivals[r].emplace(graph, lloyd(rows, solved.weights(), start, tuning::final_steps, 0, run),
                        count, run);
      if (count > k) rivals[r]->merge_down_to(k, 0);
    });
    for (const std::optional<Partition>& rival : rivals) {
      if (!rival || rival->smallest() == 0 || rival->modularity() <= highest) continue;
      highest = rival->modularity();
      best.of = rival->labels();
    }
  }

  // Groups that are all but cut off do not even out. The merge tree passes over them.
  if (!sizable) {
    Partition rival(graph, cut_evenly(MergeTree(solved, k, k, run), k), k, run);
    rival.raise_modularity();
    rival.measure_cuts();
    if (rival.smallest() > 0 && rival.modularity() > highest) best.of = rival.labels();
  }
  return best;
}

}  // namespace spectral::detail
