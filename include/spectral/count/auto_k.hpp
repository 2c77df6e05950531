#pragma once

#include "spectral/clusterer/sketch.hpp"
#include "spectral/count/eigengap.hpp"

namespace spectral {

/// The rule that measures best: the eigengap over a power of lambda_(k+1), times how tightly the
/// k clusters gather in the embedding. One solve serves all candidates.
///
/// The eigenvalues of one featureless cluster grow like k^(2 / dimension), so their gaps must be
/// relative in low dimension and may be plain in high.
struct AutoK {
  int min = 1;
  int max = 20;

  static void score(std::vector<Candidate>& candidates, const detail::Solution& solution, Run& run) {
    using namespace detail;
    const Eigenpairs& pairs = solution.pairs;
    const bool network = solution.pencil.shift > 0;
    const double power = network ? 0 : 0.85 * std::min(1.0, 3 / solution.dimension);
    const auto value = [&](int k) { return std::max(pairs.values[k - 1] / pairs.bound, 5e-10); };
    Array<Candidate*> ranked;
    for (Candidate& candidate : candidates) {
      const int k = candidate.clusters;
      // The first gap is there in any connected graph, so it is less evidence than the others.
      candidate.score = (value(k + 1) - value(k)) / std::pow(value(k + 1), power) * (k > 1 ? 1 : network ? 0.1 : 0.75);
      ranked.push_back(&candidate);
    }
    if (ranked.size() < 2) return;
    // Tightness is at most 1, so a candidate whose gap is already behind need not be labelled.
    std::stable_sort(ranked.begin(), ranked.end(), [](const Candidate* a, const Candidate* b) { return a->score > b->score; });
    const Sample sample = sample_of(solution, candidates.back().clusters, run);
    double best = 0;
    double loosest = 1;
    for (Index r = 0; r < ranked.size(); ++r) {
      const bool contends = r < 4 && ranked[r]->score > best;
      const double tightness = contends ? Sketch(solution, sample, ranked[r]->clusters, 10, run).tightness() : loosest;
      loosest = std::min(loosest, tightness);
      best = std::max(best, ranked[r]->score *= tightness);
    }
  }
};

}  // namespace spectral
