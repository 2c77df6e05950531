#pragma once

#include "spectral/core/partition.hpp"
#include "spectral/defaults/mixture.hpp"
#include "spectral/defaults/trial_labeling.hpp"
#include "spectral/defaults/tuning.hpp"

namespace spectral {
namespace detail {

/// The eigenvectors that the default clusterer can use for k clusters. A network's spectrum falls
/// off slowly, so it takes all that the solver's block holds anyway.
inline int useful_eigenpairs(const Graph& graph, int clusters) {
  const int plenty = clusters + clusters / 4 + 4;
  return graph.facts().network ? static_cast<int>(round_up(plenty - 1, lanes)) : plenty;
}

/// The steps of `AutoClusterer` on one embedding.
class Labelling {
 public:
  explicit Labelling(const Embedding& embedding)
      : solved_(embedding.solved),
        run_(embedding.run),
        k_(embedding.clusters),
        width_(static_cast<int>(
            std::min<Index>(useful_eigenpairs(solved_.graph, k_), solved_.pairs.vectors.cols()))),
        least_(embedding.chosen ? 0 : tuning::tiny_share / k_),
        sample_(sample_of(solved_, width_, run_)) {}

  [[nodiscard]] Array<int> labels() const {
    if (solved_.graph.facts().network) return communities();
    const bool high = solved_.graph.facts().dimension > tuning::high_dimension;
    if (gap_exceeds(high ? 3 : 10)) return sketch(k_).labels_for_all(2);
    const TrialLabeling found = with_sizable_clusters();
    if (high && found.count() == k_) return found.labels_for_all(3);

    Partition first(solved_.graph, found.labels_for_all(3), found.count(), run_);
    first.merge_down_to(k_, least_ * solved_.graph.size());
    if (high) return first.labels();
    const Partition second = merged_from_finer();
    return with_gaussian_borders(beats(second, first) ? second : first);
  }

 private:
  static constexpr int restarts = 10;

  [[nodiscard]] bool gap_exceeds(double ratio) const {
    const Eigen::VectorXd& values = solved_.pairs.values;
    return width_ <= k_ || values[k_] - values[0] > ratio * (values[k_ - 1] - values[0]);
  }

  [[nodiscard]] TrialLabeling sketch(int count) const {
    TrialLabeling made(solved_, sample_, count, 30, run_);
    made.diffuse(width_);
    return made;
  }

  // Without a gap, a network's embedding has many local optima. Its single vertices are noisy, too.
  [[nodiscard]] Array<int> communities() const {
    TrialLabeling found = sketch(k_);
    if (!gap_exceeds(1.5)) found.restart(restarts);
    Partition partition(solved_.graph, found.labels_for_all(2), k_, run_);
    partition.raise_modularity();
    return partition.labels();
  }

  // Adds a cluster for each tiny one, until k are not tiny. If they never are, the tiny ones count.
  [[nodiscard]] TrialLabeling with_sizable_clusters() const {
    TrialLabeling plain = sketch(k_);
    for (TrialLabeling finer = plain;;) {
      const Array<double> shares = finer.shares();
      const auto missing =
          static_cast<int>(k_ - std::count_if(shares.begin(), shares.end(),
                                              [&](double share) { return share >= least_; }));
      if (missing <= 0) return finer;
      if (finer.count() + missing >= width_) return plain;
      finer = sketch(finer.count() + missing);
    }
  }

  // k-means cuts a long cluster in two sooner than it parts two close ones. Merging undoes that.
  [[nodiscard]] Partition merged_from_finer() const {
    Partition partition(solved_.graph,
                        TrialLabeling(solved_, sample_, width_, 10, run_).labels_for_all(1), width_,
                        run_);
    partition.lower_ncut();
    partition.merge_down_to(k_, 0);
    partition.lower_ncut();
    return partition;
  }

  // Any cut can be lowered by making the sizes uneven, so a rival pays for the entropy it loses.
  // It pays more on curves, where chance alone leaves gaps that are cheap to cut.
  [[nodiscard]] bool beats(const Partition& rival, Partition holder) const {
    if (rival.smallest() < std::min<double>(tuning::tiny_share * solved_.graph.size() / k_,
                                            std::max(1, holder.smallest()))) {
      return false;
    }
    constexpr double margin = 0.2;
    constexpr double entropy_price = 6;
    const double loss = std::max(0.0, entropy(holder.shares()) - entropy(rival.shares()));
    const double price = (margin + entropy_price * loss) *
                         std::pow(std::max(1.0, 2 / solved_.graph.facts().dimension), 2);
    const double bar = rival.ncut() * std::exp(price);
    if (holder.ncut() <= bar) return false;
    holder.lower_ncut();
    return holder.ncut() > bar;
  }

  // Where clusters overlap, the cheapest cut follows the noise, and Gaussians place the border
  // better. They may double the cut, or raise it further for the likelihood that they gain.
  [[nodiscard]] Array<int> with_gaussian_borders(const Partition& holder) const {
    const Index columns =
        solved_.graph.facts().follows_points && solved_.points ? solved_.points->columns() : 0;
    if (columns == 0 || columns > Mixture::most_columns || k_ > Mixture::most_clusters) {
      return holder.labels();
    }
    const Mixture mixture(*solved_.points, solved_.graph.vertex_weights(), holder.labels(), k_,
                          run_);
    if (!(mixture.gain() > 0)) return holder.labels();
    const Partition rival(solved_.graph, mixture.labels(), k_, run_);
    constexpr double cut_per_likelihood = 10;
    const bool affordable =
        rival.ncut() < 2 * holder.ncut() * std::exp(cut_per_likelihood * mixture.gain());
    return (affordable && 2 * rival.smallest() > holder.smallest() ? rival : holder).labels();
  }

  const SolvedGraph& solved_;
  Run& run_;
  int k_;
  int width_;
  double least_;  // the share of the points below which a cluster does not count
  Sample sample_;
};

template <class = void>
std::vector<int> default_labels(const Embedding& embedding) {
  if (!embedding.proposal.empty()) return {embedding.proposal.begin(), embedding.proposal.end()};
  const SolvedGraph& solved = embedding.solved;
  const int k = embedding.clusters;
  if (solved.kept_components >= k && !solved.has_strays() &&
      (solved.pairs.nullity >= k || solved.pencil.economical)) {
    std::vector<int> labels = to_vector(solved.components.of);
    for (int& label : labels) label = label < k ? label : 0;
    return labels;
  }
  return to_vector(Labelling(embedding).labels());
}

}  // namespace detail

/// The default: k-means from pivoted QR, helped by a few spare eigenvectors, and checked on the
/// graph itself. Unless the gap after eigenvalue k is clear,
/// - a tiny group does not use up a cluster, but joins the one it is best linked to;
/// - in low dimension, a finer labelling merged down by normalised cut wins if it cuts much less,
///   and a Gaussian mixture redraws the borders if it does not cut much more;
/// - in a network, k-means is restarted, and vertices move to where they have more links.
struct AutoClusterer {
  static constexpr std::string_view name = "AutoClusterer";

  [[nodiscard]] static std::vector<int> label(const Embedding& embedding) {
    return detail::default_labels(embedding);
  }
};

}  // namespace spectral
