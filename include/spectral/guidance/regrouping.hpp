#pragma once

// k-means only moves borders. Where anchors still object, clusters are merged and split.

#include "spectral/guidance/grouping.hpp"

namespace spectral::detail {

class Regrouping {
 public:
  /// Searches from the pieces' labels, for `least` to `most` clusters. The `rows` of the ties are
  /// the anchors' pieces.
  Regrouping(const Pieces& pieces, const Ties& ties, int clusters, int least, int most, Run& run)
      : ties_(ties),
        means_(pieces, ties, clusters),
        random_(run.options().seed),
        best_(means_.settle(pieces.labels, clusters, 0)) {
    // A rule's count gives way before whole clusters move, but not before borders do.
    Grouping settled = means_.settle(pieces.labels, clusters);
    if (means_.only_borders_differ(best_, settled)) keep_better(std::move(settled));
    const Index starts =
        std::min(tuning::most_starts, 1 + tuning::anchors_in_all_starts / ties.rows.size());
    for (Index t = 0; t < 4 * starts && least < most && !best_.objectors.empty(); ++t) {
      run.advance();
      if (t % 2 == 0 && best_.clusters > least) try_fewer();
      if (t % 2 == 1 && best_.clusters < most) try_more();
    }
    const Array<int> start = best_.clusters == clusters ? pieces.labels : best_.labels;
    for (const float first_pull : {tuning::anchor_pull, 1.0F}) {
      keep_better(means_.settle(start, best_.clusters, tuning::settling_steps, first_pull));
    }
    for (Index t = 0; t < starts && best_.clusters > 1; ++t) {
      run.advance();
      if (!try_exchange(t % 2 == 0)) break;
    }
  }

  [[nodiscard]] const Grouping& best() const { return best_; }

 private:
  void keep_better(Grouping rival) {
    if (rival.merit > best_.merit) best_ = std::move(rival);
  }

  int any_objector() { return best_.objectors[random_.below(best_.objectors.size())]; }

  // Gives `label` to the half of a piece's cluster that is more like it than like another member.
  void split(Array<int>& labels, int piece, int label) {
    Array<int> members;
    for (int p = 0; p < labels.size(); ++p) {
      if (labels[p] == labels[piece] && p != piece) members.push_back(p);
    }
    if (members.empty()) return;
    const int other = members[random_.below(members.size())];
    Array<double> leanings;
    for (const int p : members) {
      leanings.push_back(means_.likeness()(piece, p) - means_.likeness()(other, p));
    }
    const double middle = median_of(leanings);
    for (Index m = 0; m < members.size(); ++m) {
      if (leanings[m] > middle) labels[members[m]] = label;
    }
    labels[piece] = label;
  }

  // Frees a label and spends it on a split at an objector. False if nothing calls for that.
  bool try_exchange(bool as_objector_wants) {
    Array<int> labels = best_.labels;
    int spare = 0;
    while (std::find(labels.begin(), labels.end(), spare) != labels.end()) ++spare;
    if (spare >= best_.clusters) {
      if (best_.objectors.empty()) return false;
      const int anchor = any_objector();
      const int own = labels[ties_.rows[anchor]];
      as_objector_wants = as_objector_wants && own != best_.wanted[anchor];
      spare = as_objector_wants ? own : static_cast<int>(random_.below(best_.clusters));
      for (Index p = 0; p < labels.size(); ++p) {
        if (labels[p] != spare) continue;
        labels[p] =
            as_objector_wants ? best_.wanted[anchor] : AnchoredMeans::nearest(best_, p, spare);
      }
    }
    const bool anywhere = best_.objectors.empty() || random_.below(4) == 0;
    split(labels,
          anywhere ? static_cast<int>(random_.below(labels.size())) : ties_.rows[any_objector()],
          spare);
    keep_better(means_.settle(std::move(labels), best_.clusters));
    return true;
  }

  void try_fewer() {
    const int anchor = any_objector();
    const int a = best_.labels[ties_.rows[anchor]];
    const int b = best_.wanted[anchor];
    if (a == b) return;
    Array<int> labels = best_.labels;
    std::replace(labels.begin(), labels.end(), a, b);
    std::replace(labels.begin(), labels.end(), best_.clusters - 1, a);
    keep_if_it_answers(means_.settle(std::move(labels), best_.clusters - 1), a, b);
  }

  void try_more() {
    const int piece = ties_.rows[any_objector()];
    Array<int> labels = best_.labels;
    split(labels, piece, best_.clusters);
    keep_if_it_answers(means_.settle(std::move(labels), best_.clusters + 1), best_.labels[piece],
                       best_.labels[piece]);
  }

  // Merits do not compare between counts, so another count must answer the objections in the
  // clusters `a` and `b`.
  void keep_if_it_answers(Grouping rival, int a, int b) {
    const auto concerned = [&](const Grouping& grouping) {
      return static_cast<double>(
          std::count_if(grouping.objectors.begin(), grouping.objectors.end(), [&](int anchor) {
        const int label = best_.labels[ties_.rows[anchor]];
        return label == a || label == b;
      }));
    };
    if (rival.objectors.size() < best_.objectors.size() &&
        concerned(rival) <= tuning::objections_left * concerned(best_)) {
      best_ = std::move(rival);
    }
  }

  const Ties& ties_;
  AnchoredMeans means_;
  Random random_;
  Grouping best_;
};

}  // namespace spectral::detail
