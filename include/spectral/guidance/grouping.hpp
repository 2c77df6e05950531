#pragma once

// Kernel k-means on the pieces, in which the anchors pull at the centres.

#include "spectral/guidance/coloring.hpp"
#include "spectral/guidance/pieces.hpp"

namespace spectral::detail {

struct Grouping {
  int clusters = 0;
  Array<int> labels{};  ///< Of the pieces.
  Array<int> wanted{};  ///< For each anchor, the label that its ties call for.
  /// The anchors whose piece has another label, or whose ties could not be met.
  Array<int> objectors{};
  /// Of each piece to each centre: half of minus the squared distance, up to a constant.
  Block<float> nearness{};
  double merit = 0;
};

class AnchoredMeans {
 public:
  /// The `rows` of the ties are the anchors' pieces.
  AnchoredMeans(const Pieces& pieces, const Ties& ties, int clusters)
      : pieces_(pieces), ties_(ties), shares_(pieces.volumes) {
    const double total = std::accumulate(shares_.begin(), shares_.end(), 0.0);
    for (double& share : shares_) share /= total;
    likeness_ = likeness_of(pieces, shares_, clusters);
    Grouping whole{1, Array<int>(shares_.size(), 0)};
    common_ = place_centers(whole, 0);
    const Grouping first = settle(pieces.labels, clusters, 0);
    approved_ = Array<std::uint8_t>(clusters, 1);
    Array<std::uint8_t> upset(ties.groups(), 0);
    for (const int anchor : first.objectors) upset[ties.group_of[anchor]] = 1;
    for (Index a = 0; a < ties.rows.size(); ++a) {
      if (upset[ties.group_of[a]] != 0) approved_[pieces.labels[ties.rows[a]]] = 0;
    }
  }

  [[nodiscard]] const RowMatrix<float>& likeness() const { return likeness_; }

  /// Some steps from these labels. In the first, the anchors pull with `first_pull`.
  [[nodiscard]] Grouping settle(Array<int> labels, int clusters, int steps = tuning::settling_steps,
                                float first_pull = tuning::anchor_pull) const {
    Grouping grouping{clusters, std::move(labels)};
    place_centers(grouping, 0);
    for (int step = 0; step < steps; ++step) {
      label_anchors(grouping);
      place_centers(grouping, step == 0 ? first_pull : tuning::anchor_pull);
      for (Index p = 0; p < shares_.size(); ++p) grouping.labels[p] = nearest(grouping, p);
    }
    label_anchors(grouping);
    grouping.merit = merit_of(grouping);
    return grouping;
  }

  /// Whether each cluster keeps most of its volume.
  [[nodiscard]] bool only_borders_differ(const Grouping& before, const Grouping& after) const {
    Array<double> surplus(before.clusters, 0.0);
    for (Index p = 0; p < shares_.size(); ++p) {
      const double kept = before.labels[p] == after.labels[p] ? 1 : 0;
      surplus[before.labels[p]] += (kept - tuning::kept_share) * shares_[p];
    }
    return *std::min_element(surplus.begin(), surplus.end()) >= 0;
  }

  /// The nearest centre of a piece, other than `except`.
  static int nearest(const Grouping& grouping, Index piece, int except = -1) {
    const float* near = &grouping.nearness(piece, 0);
    int best = except == 0 ? 1 : 0;
    for (int c = best + 1; c < grouping.clusters; ++c) {
      if (c != except && near[c] > near[best]) best = c;
    }
    return best;
  }

 private:
  // Sets the nearness, and returns the centres' mean squared length.
  double place_centers(Grouping& grouping, float pull) const {
    const int count = grouping.clusters;
    Array<double> volumes(count, 0.0);
    Array<float> anchors(count, 0.0F);
    for (Index p = 0; p < shares_.size(); ++p) volumes[grouping.labels[p]] += shares_[p];
    for (Index a = 0; a < ties_.rows.size() && pull > 0; ++a) ++anchors[grouping.wanted[a]];
    Block<float> mix = RowMatrix<float>::Zero(shares_.size(), count);
    for (Index p = 0; p < shares_.size(); ++p) {
      const int c = grouping.labels[p];
      mix(p, c) = static_cast<float>(shares_[p] / volumes[c]) * (anchors[c] > 0 ? 1 - pull : 1);
    }
    for (Index a = 0; a < ties_.rows.size() && pull > 0; ++a) {
      const int c = grouping.wanted[a];
      mix(ties_.rows[a], c) += (volumes[c] > 0 ? pull : 1) / anchors[c];
    }
    grouping.nearness = product(strided(likeness_), strided(mix));
    double squares = 0;
    for (int c = 0; c < count; ++c) {
      constexpr float nowhere = 100;
      float square = volumes[c] > 0 || anchors[c] > 0 ? 0 : nowhere;
      for (Index p = 0; p < shares_.size(); ++p) square += mix(p, c) * grouping.nearness(p, c);
      for (Index p = 0; p < shares_.size(); ++p) grouping.nearness(p, c) -= square / 2;
      squares += volumes[c] * square;
    }
    return squares;
  }

  void label_anchors(Grouping& grouping) const {
    const Index count = grouping.clusters;
    Array<Wish> wishes(ties_.groups() * count, Wish{});
    for (Index a = 0; a < ties_.rows.size(); ++a) {
      Wish* own = &wishes[ties_.group_of[a] * count];
      for (int c = 0; c < count; ++c)
        own[c] = {own[c].worth + grouping.nearness(ties_.rows[a], c), c};
    }
    const Coloring coloring(ties_, grouping.clusters, [&](int group) {
      return Span<const Wish>(&wishes[group * count], count);
    });
    Array<std::uint8_t> clashes;
    for (int g = 0; g < ties_.groups(); ++g) clashes.push_back(coloring.clashes(g) ? 1 : 0);
    grouping.wanted.clear();
    grouping.objectors.clear();
    for (int a = 0; a < ties_.rows.size(); ++a) {
      const int group = ties_.group_of[a];
      grouping.wanted.push_back(coloring.labels()[group]);
      if (clashes[group] != 0 || grouping.wanted[a] != grouping.labels[ties_.rows[a]]) {
        grouping.objectors.push_back(a);
      }
    }
  }

  // The sum of the Jaccard distances from each approved cluster to the one most like it.
  [[nodiscard]] double disturbance(const Grouping& grouping) const {
    Block<double> both = RowMatrix<double>::Zero(approved_.size(), grouping.clusters);
    Array<double> before(approved_.size(), 0.0);
    Array<double> after(grouping.clusters, 0.0);
    for (Index p = 0; p < shares_.size() && !approved_.empty(); ++p) {
      both(pieces_.labels[p], grouping.labels[p]) += shares_[p];
      before[pieces_.labels[p]] += shares_[p];
      after[grouping.labels[p]] += shares_[p];
    }
    double sum = 0;
    for (Index c = 0; c < approved_.size(); ++c) {
      if (approved_[c] == 0 || before[c] == 0) continue;
      double most = 0;
      for (Index d = 0; d < after.size(); ++d) {
        most = std::max(most, both(c, d) / (before[c] + after[d] - both(c, d)));
      }
      sum += 1 - most;
    }
    return sum;
  }

  // The logarithm of the spread that the clusters explain, less the share of anchors that object,
  // the disturbance, and a little of the logarithm of the cut, with each objector cut out of its
  // piece.
  [[nodiscard]] double merit_of(const Grouping& grouping) const {
    const int count = grouping.clusters;
    Grouping plain{count, grouping.labels};
    const double explained = std::max(place_centers(plain, 0) - common_, 1e-9);
    Array<double> cuts(count, 0.0);
    Array<double> volumes(count, 0.0);
    for (int p = 0; p < shares_.size(); ++p) {
      const int own = grouping.labels[p];
      volumes[own] += pieces_.volumes[p];
      pieces_.graph.for_each_neighbor(
          p, [&](int q, double weight) { cuts[own] += grouping.labels[q] != own ? weight : 0; });
    }
    const auto objectors = static_cast<double>(grouping.objectors.size());
    double ncut = (objectors + 0.01) * count / static_cast<double>(pieces_.of_vertex.size());
    for (int c = 0; c < count; ++c) ncut += volumes[c] > 0 ? cuts[c] / volumes[c] : 1;
    const auto anchors = static_cast<double>(ties_.rows.size());
    const double say = tuning::objection_price * anchors / (anchors + tuning::few_anchors);
    return std::log(explained) - say * objectors / (anchors + count) -
           tuning::cut_power * std::log(ncut) -
           tuning::disturbance_price * disturbance(grouping) / count;
  }

  const Pieces& pieces_;
  const Ties& ties_;
  Array<double> shares_;
  Block<float> likeness_;
  Array<std::uint8_t> approved_;  // for each first cluster, whether nothing objects to it
  double common_ = 0;             // the squared length of the mean of all pieces
};

}  // namespace spectral::detail
