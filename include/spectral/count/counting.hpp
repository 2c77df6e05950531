#pragma once

#include "spectral/clusterer/solved_graph.hpp"

namespace spectral {

/// What a rule for k is asked: a count from `least` to `most`.
struct Counting {
  int least;
  int most;
  /// The graph, and the eigenpairs that have been asked for so far.
  const SolvedGraph& solved;
  /// `solve(count, firm)` sees to it that there are `count` eigenpairs, or as many as vertices.
  /// Those past the first `firm` may be estimates if they lie beyond a wide gap.
  detail::Callback<void(int count, int firm)> solve;
  Run& run;
};

/// A rule's answer. A plain number will do.
struct ChosenCount {
  ChosenCount(int count = 0) : clusters(count) {}

  int clusters;
  std::vector<Candidate> candidates;  ///< For the report.
  std::vector<int> proposal;          ///< The vertices' labels, if the rule made any.
  bool beyond_most = false;           ///< Whether the data shows more clusters than are allowed.
};

namespace detail {

/// Each count that has an eigenvalue after it, with the score 0.
inline std::vector<Candidate> candidates_of(const Counting& counting) {
  std::vector<Candidate> candidates;
  for (int k = counting.least; k <= counting.most && k < counting.solved.pairs.values.size(); ++k) {
    candidates.push_back({k, 0});
  }
  return candidates;
}

/// The best count, the lowest among equals. With more components than a rule allows clusters there
/// is no gap to go by, and it takes its most.
inline ChosenCount best_of(std::vector<Candidate> candidates, const Counting& counting) {
  ChosenCount chosen(counting.most);
  chosen.beyond_most = counting.solved.pairs.nullity > counting.most;
  double best = 0;
  for (const auto& [k, score] : candidates) {
    if (score <= best || chosen.beyond_most) continue;
    best = score;
    chosen.clusters = k;
  }
  chosen.candidates = std::move(candidates);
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

}  // namespace detail

}  // namespace spectral
