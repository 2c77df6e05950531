#pragma once

#include "spectral/count/counting.hpp"
#include "spectral/defaults/trial_labeling.hpp"
#include "spectral/guidance/precompiled.hpp"

namespace spectral {

struct AutoK;

namespace detail {
template <class = void>
ChosenCount default_count(const AutoK& rule, const Counting& counting);
}  // namespace detail

/// The rule that measures best: the eigengap over a power of lambda_(k+1), marked down where the k
/// clusters scatter in the embedding or are very uneven. One solve serves all candidates.
///
/// The answer is 1 if even the best candidate scatters as the parts of one featureless cluster do.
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

struct CountScores {
  static void score(std::vector<Candidate>& candidates, const SolvedGraph& solved, Run& run) {
    using namespace detail;
    const bool network = solved.graph.facts().network;
    const int signals = network ? above_noise(solved) : 0;
    // Sizes count for more in a network, where some small group is always well cut off.
    const double evenness_power = network ? 1 : 0.2;
    Array<Candidate*> ranked;
    for (Candidate& candidate : candidates) {
      const int k = candidate.clusters;
      if (k == 1) continue;
      const bool within_noise = signals > 1 && k > signals;
      candidate.score =
          gap(solved, k) * std::pow(std::log(k), evenness_power) * (within_noise ? 0.1 : 1);
      ranked.push_back(&candidate);
    }
    if (candidates.size() < 2) return;

    // Labelling only lowers a score, so a candidate that is already behind need not be labelled.
    std::sort(ranked.begin(), ranked.end(), [](const Candidate* a, const Candidate* b) {
      return a->score != b->score ? a->score > b->score : a < b;
    });
    const Sample sample = sample_of(solved, candidates.back().clusters, run);
    const bool may_be_one = candidates[0].clusters == 1 && signals < 2;
    double best = 0;
    double best_looseness = 0;
    double lowest = 1;
    for (Index r = 0; r < ranked.size(); ++r) {
      auto& [k, score] = *ranked[r];
      if (r >= most_labelled || score <= best) {
        score *= lowest;
        continue;
      }
      const TrialLabeling sketch(solved, sample, k, 10, run);
      const double looseness =
          may_be_one ? scatter(sketch.tightness(), k, solved.graph.size()) / featureless_scatter
                     : 0;
      const double evenness = entropy(sketch.shares()) / std::log(k);
      const double quality = std::pow(sketch.tightness(), 3) * std::pow(evenness, evenness_power) /
                             std::max(1.0, looseness);
      lowest = std::min(lowest, quality);
      score *= quality;
      if (score <= best) continue;
      best = score;
      best_looseness = looseness;
    }
    if (may_be_one) candidates[0].score = best * best_looseness;
  }

 private:
  static constexpr int most_labelled = 6;
  static constexpr double rounding = 5e-10;  // smaller eigenvalues all count as zero
  // About the least that splitting a Gaussian or a cube leaves, in any dimension from 2 up.
  static constexpr double featureless_scatter = 0.11;

  // The eigenvalues of one featureless cluster grow like k^(2 / dimension), so gaps must be
  // relative in low dimension and may be plain in high. They also crowd as k grows.
  static double gap(const SolvedGraph& solved, int k) {
    const auto value = [&](int j) {
      return std::max(solved.pairs.values[j] / solved.pairs.bound, rounding);
    };
    const double power =
        solved.graph.facts().network ? 0 : std::min(1.0, 3 / solved.graph.facts().dimension);
    return (value(k) - value(k - 1)) / std::pow(value(k), power) * std::pow(k, 0.2);
  }

  // The share of the embedding's variance that lies within the clusters. Few points gather tightly
  // by chance, so it is raised for them.
  static double scatter(double tightness, double k, double points) {
    return std::max(0.0, 1 - tightness) / (1 - 1 / k) / (1 - k / points) * (1 + 20 / points);
  }

  // How many eigenvalues of a network lie beyond those of a random one with the same degrees. These
  // end at twice the length of a row (Wigner's law): later with hubs, sooner with few vertices.
  static int above_noise(const SolvedGraph& solved) {
    const Eigen::VectorXd& mass = solved.pencil.mass;
    double sum = 0;
    double squares = 0;
    for (const int i : detail::Random(0).sample(solved.graph.size(), 2048)) {
      double row = 0;
      solved.graph.for_each_neighbor(
          i, [&](int j, double weight) { row += (weight / mass[i]) * (weight / mass[j]); });
      sum += row;
      squares += row * row;
    }
    const double edge =
        2 * std::sqrt(squares / sum) * (1.06 - 1.2 / std::sqrt(solved.graph.size()));
    return static_cast<int>((1 - solved.pairs.values.array() > edge).count());
  }
};

template <class>
ChosenCount default_count(const AutoK& /*rule*/, const Counting& counting) {
  const auto best = [&](int firm) {
    counting.solve(counting.most + 1, firm);
    std::vector<Candidate> candidates = candidates_of(counting);
    if (!candidates.empty()) CountScores::score(candidates, counting.solved, counting.run);
    return best_of(std::move(candidates), counting);
  };
  const ChosenCount chosen = best(std::max(2, counting.least));
  return chosen.clusters <= counting.solved.pairs.firm ? chosen : best(counting.most + 1);
}

}  // namespace detail
}  // namespace spectral
