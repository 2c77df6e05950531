#pragma once

// The number of communities, from a contracted graph. It needs no solve on the whole one.

#include "spectral/count/counting.hpp"
#include "spectral/defaults/steps/cheap_cuts.hpp"
#include "spectral/defaults/steps/merge_tree.hpp"
#include "spectral/defaults/steps/trial_labeling.hpp"
#include "spectral/eigen/precompiled.hpp"

namespace spectral::detail {

/// The lowest `count` eigenvalues of a contracted graph's L_sym, from about 0, and a 1 after them.
inline Array<double> coarse_spectrum(const MergeTree::Coarse& coarse, double shift, Index count,
                                     Run& run) {
  const Index size = coarse.weights.rows();
  Array<double> scale(size);
  for (Index i = 0; i < size; ++i) {
    const double mass = coarse.weights.row(i).sum() + shift * coarse.points[i];
    scale[i] = mass > 0 ? 1 / std::sqrt(mass) : 0;
  }
  Block<double> walk = coarse.weights;
  for (Index at = 0; at < walk.size(); ++at)
    walk(at) = -walk(at) * scale[at / size] * scale[at % size];
  const Eigen::VectorXd lowest = symmetric_eigen(walk, count, run).values;
  Array<double> values(count + 1, 1);
  for (Index j = 0; j < count; ++j) values[j] -= lowest[j] / lowest[0];
  return values;
}

/// The count after the widest relative gap in a contracted graph's spectrum, up to `most`.
inline int widest_coarse_gap(const MergeTree::Coarse& coarse, int most, Run& run) {
  const Index count = std::min<Index>(most + 1, coarse.weights.rows() / 2);
  if (count < 3) return 1;
  const Array<double> values = coarse_spectrum(coarse, 0, count, run);
  std::pair<double, int> best{0, 1};
  for (int k = 2; k < count; ++k) {
    const double gap = (values[k] - values[k - 1]) / (values[k] + tuning::zero_eigenvalue);
    best = std::max(best, {gap * std::pow(k * std::log(k), tuning::evenness_power), k});
  }
  return best.second;
}

/// Merges the groups of a contracted graph, always the two with most weight between them for their
/// volumes. Each count scores the gap in that graph's spectrum, less the chance that two edges lie
/// in one cluster, less a price on the cut. No count below a clear gap is considered.
inline ChosenCount count_by_merging(const MergeTree::Coarse& coarse, const Counting& counting) {
  using namespace tuning;
  const Graph& graph = counting.solved.graph;
  const auto groups = static_cast<int>(coarse.weights.rows());
  if (groups == 0 || !(coarse.weights.sum() > 0)) return counting.most;
  const Array<double> values = coarse_spectrum(
      coarse, counting.solved.pencil.shift * graph.size() / points_in(graph), groups, counting.run);
  const double price =
      std::clamp(std::sqrt(graph.size() / points_at_unit_price), least_cut_price, most_cut_price);

  Block<double> between = coarse.weights / coarse.weights.sum();
  Eigen::VectorXd shares = between.rowwise().sum();
  std::vector<Candidate> candidates;
  bool clear_beyond = false;
  bool clear_within = false;
  for (int k = groups; k >= std::max(2, counting.least) && !clear_within; --k) {
    const double gap =
        (values[k] + zero_coarse_eigenvalue) / (values[k - 1] + zero_coarse_eigenvalue);
    if (3 * k <= graph.size()) {
      clear_beyond = clear_beyond || (k > counting.most && gap > gap_beyond_most);
      clear_within = k <= counting.most && gap > counting_gap;
    }
    if (k <= std::min(counting.most, std::max({counting.least, 2, graph.size() / 3}))) {
      const bool real =
          gap > counting_gap || 4 * k <= groups;  // the contraction makes the upper gaps
      const double cut = std::max(0.0, 1 - between.diagonal().head(k).sum());
      const double score = (real ? gap_worth * std::pow(k, gap_worth_power) * std::log(gap) : 0) -
                           shares.head(k).squaredNorm() - price * std::sqrt(cut);
      candidates.insert(candidates.begin(), {k, std::exp(score)});
    }

    std::tuple<double, double, int, int> best{-1, 0, 0, 0};
    for (int a = 0; a < k; ++a) {
      for (int b = 0; b < a; ++b) {
        const double expected = shares[a] * shares[b];
        best = std::max(best, {expected > 0 ? between(a, b) / expected : 0, -expected, a, b});
      }
    }
    const auto [linkage, size, gone, kept] = best;
    between.row(kept) += between.row(gone);
    between.col(kept) += between.col(gone);
    shares[kept] += shares[gone];
    between.row(gone) = between.row(k - 1);
    between.col(gone) = between.col(k - 1);
    shares[gone] = shares[k - 1];
  }
  if (candidates.empty()) return counting.least;
  ChosenCount chosen = best_of(std::move(candidates), counting);
  if (clear_beyond && !clear_within) {
    chosen.clusters = counting.most;
    chosen.beyond_most = true;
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
    overrule(chosen,
             std::clamp(communities_beyond_chance(solved, counting.run), counting.least, k));
  } else if (counting.least == 1 && !chosen.beyond_most &&
             !has_cheap_cut(solved, 1, counting.run)) {
    overrule(chosen, 1);
  }
  return chosen;
}

}  // namespace spectral::detail
