#pragma once

// The number of clusters from the eigenvalues of the graph itself.

#include "spectral/count/counting.hpp"
#include "spectral/defaults/steps/cheap_cuts.hpp"
#include "spectral/defaults/steps/straight_cuts.hpp"
#include "spectral/defaults/steps/trial_labeling.hpp"

namespace spectral::detail {

/// The gap after eigenvalue k, over a power of the next, and a little more for a larger k. If a
/// walk forgets all within a step, the last gap above the noise is the best.
inline double gap_score(const SolvedGraph& solved, int k) {
  if (is_dense(solved.graph) && relative_value(solved.pairs, 1) > 0.5)
    return k * std::pow(std::log(std::min(gap_after(solved.pairs, k), tuning::dense_gap)), 3);
  const auto value = [&](int j) {
    return std::max(solved.pairs.values[j] / solved.pairs.bound, tuning::zero_eigenvalue);
  };
  const double power =
      std::min(1.0, tuning::relative_gap_dimension / solved.graph.facts().dimension);
  return (value(k) - value(k - 1)) / std::pow(value(k), power) *
         std::pow(k * std::log(k), tuning::evenness_power);
}

/// Scores each count from 2 up by its gap, marked down where its clusters scatter in the embedding
/// or are very uneven.
inline ChosenCount best_gap(const Counting& counting) {
  const SolvedGraph& solved = counting.solved;
  std::vector<Candidate> candidates = candidates_of(counting);
  Array<Candidate*> ranked;
  for (Candidate& candidate : candidates) {
    if (candidate.clusters == 1) continue;
    candidate.score = gap_score(solved, candidate.clusters);
    ranked.push_back(&candidate);
  }
  if (ranked.size() < 2) return best_of(std::move(candidates), counting);

  // Labelling only lowers a score, so a candidate that is already behind need not be labelled.
  std::sort(ranked.begin(), ranked.end(), [](const Candidate* a, const Candidate* b) {
    return a->score != b->score ? a->score > b->score : a < b;
  });
  const Sample sample = sample_of(solved, candidates.back().clusters, counting.run);
  double best = 0;
  double lowest = 1;
  for (Index r = 0; r < ranked.size(); ++r) {
    auto& [k, score] = *ranked[r];
    if (r >= tuning::most_labelled || score <= best) {
      score *= lowest;
      continue;
    }
    const TrialLabeling trial(solved, sample, k, tuning::quick_steps, counting.run);
    const double evenness = entropy(trial.shares()) / std::log(k);
    const double quality = std::pow(trial.tightness(), tuning::tightness_power) *
                           std::pow(evenness, tuning::evenness_power);
    lowest = std::min(lowest, quality);
    best = std::max(best, score *= quality);
  }
  return best_of(std::move(candidates), counting);
}

/// The best gap in the graph's own spectrum. Values past a wide gap are solved only roughly, unless
/// the choice falls among them.
inline ChosenCount count_by_gap(const Counting& counting) {
  counting.solve(counting.most + 1, std::max(2, counting.least));
  ChosenCount chosen = best_gap(counting);
  if (chosen.clusters <= counting.solved.pairs.firm) return chosen;
  counting.solve(counting.most + 1, counting.most + 1);
  return best_gap(counting);
}

/// What the k clusters of the spectrum are: groups, pieces that chance gaps divide, or mere parts.
enum class Division : std::uint8_t { groups, chance, parts };

inline Division judge_division(const SolvedGraph& solved, int k, Run& run) {
  constexpr Index most_coordinates = 1 << 20;
  const Space* points =
      coordinates_of(solved, most_coordinates / std::min(solved.graph.size(), 2048));

  // Eigenvectors are smooth functions of the points, so they can stand in for them.
  const Sample sample = sample_of(solved, k, run);
  const TrialLabeling trial(solved, sample, k, tuning::quick_steps, run);
  const Block<double> rows = points != nullptr ? coordinates_at(*points, sample.vertices)
                                               : Block<double>(trial.sample_rows().cast<double>());
  const Profiles profiles(rows, sample.weights, trial.sample_labels(), k);
  const bool smooth = points != nullptr || is_dense(solved.graph);
  const double depth = smooth ? tuning::shallow_valley : tuning::deep_valley;
  if (!profiles.connected_by(depth, [](const Profile& p) { return !p.valley; }))
    return Division::groups;
  if (smooth &&
      profiles.connected_by(depth, [](const Profile& p) { return !p.valley && p.side_by_side(); }))
    return Division::chance;
  return has_cheap_cut(solved, 1, run) ? Division::groups : Division::parts;
}

/// By the graph's own spectrum. If its pieces are chance, straight cuts may still find groups.
inline ChosenCount count_shapes(const Counting& counting) {
  const SolvedGraph& solved = counting.solved;
  ChosenCount chosen = count_by_gap(counting);
  if (counting.least > 1 || chosen.clusters == 1 || chosen.beyond_most) return chosen;
  const Division division = judge_division(solved, chosen.clusters, counting.run);
  if (division == Division::groups) return chosen;
  overrule(chosen, 1);

  const Space* points = coordinates_of(solved, tuning::most_trial_columns);
  if (division != Division::chance || points == nullptr) return chosen;
  const int most = std::min(counting.most, tuning::most_trial_clusters);
  StraightCuts cuts(solved, *points, most, counting.run);
  for (int k = most; k > 1 && chosen.proposal.empty(); --k) {
    if (!cuts.find(k)) continue;
    overrule(chosen, k);
    chosen.proposal = to_vector(cuts.labels());
  }
  return chosen;
}

}  // namespace spectral::detail
