#pragma once

// Labels for the groups of anchors, such that rivals differ. This is graph colouring, which is easy
// for two labels and hard in general, so beyond two a failure proves nothing.

#include "spectral/core/random.hpp"
#include "spectral/guidance/ties.hpp"
#include "spectral/guidance/tuning.hpp"

namespace spectral::detail {

/// How much a group would like a label.
struct Wish {
  float worth;
  int label;
};

class Coloring {
 public:
  /// Grants each group the best of its `wishes(group)` that its rivals have left. Groups with known
  /// labels choose first, then any that may have one label left, then those that care most.
  Coloring(const Ties& ties, int count, Callback<Span<const Wish>(int)> wishes)
      : ties_(ties),
        count_(count),
        labels_(ties.groups(), -1),
        owners_(count, -1),
        clashes_(count, 0) {
    Array<std::pair<float, int>> order;
    for (int group = 0; group < ties.groups(); ++group) {
      order.push_back({-margin(wishes(group)), group});
    }
    std::sort(order.begin(), order.end());
    Array<int> labelled_rivals(ties.groups(), 0);
    Array<int> urgent;
    const auto serve = [&](int group) {
      if (labels_[group] >= 0) return;
      grant(group, wishes(group));
      ties.rivals.for_each(group, [&](int rival, int) {
        if (++labelled_rivals[rival] == count - 1) urgent.push_back(rival);
      });
    };
    for (const auto& [care, group] : order) {
      if (ties.known[group] >= 0) serve(group);
    }
    Index served = 0;
    for (const auto& [care, group] : order) {
      while (served < urgent.size()) serve(urgent[served++]);
      serve(group);
    }
  }

  [[nodiscard]] const Array<int>& labels() const { return labels_; }

  /// Whether the group has a rival's label.
  [[nodiscard]] bool clashes(int group) const {
    bool found = ties_.known[group] >= 0 && owners_[labels_[group]] != group;
    ties_.rivals.for_each(group,
                          [&](int rival, int) { found |= labels_[rival] == labels_[group]; });
    return found;
  }

  /// Moves clashing groups at random, seldom for the worse (a focused Metropolis search).
  /// Returns a group that still clashes when it gives up, at once unless `patient`; or -1.
  int repair(bool patient, Run& run) {
    Array<int> suspects;
    Array<std::uint8_t> listed(ties_.groups(), 0);
    const auto suspect = [&](int group) {
      if (ties_.known[group] < 0 && std::exchange(listed[group], 1) == 0) suspects.push_back(group);
    };
    for (int group = 0; group < ties_.groups(); ++group) {
      if (clashes(group)) suspect(group);
    }
    Random random(0);
    Index steps = std::min(tuning::repair_steps * ties_.groups(), tuning::most_repair_steps);
    if (!patient || count_ <= 2) steps = 0;
    while (!suspects.empty()) {
      int& slot = suspects[random.below(suspects.size())];
      const int group = slot;
      if (!clashes(group)) {
        listed[group] = 0;
        slot = suspects.back();
        suspects.pop_back();
        continue;
      }
      if (steps-- == 0) return group;
      if (steps % 1024 == 0) run.advance();
      const auto label = static_cast<int>((labels_[group] + 1 + random.below(count_ - 1)) % count_);
      int more = 0;
      ties_.rivals.for_each(group, [&](int rival, int) {
        more += (labels_[rival] == label ? 1 : 0) - (labels_[rival] == labels_[group] ? 1 : 0);
      });
      if (more > 0 && random.uniform() >= std::pow(tuning::uphill_chance, more)) continue;
      labels_[group] = label;
      ties_.rivals.for_each(group, [&](int rival, int) {
        if (labels_[rival] == label) suspect(rival);
      });
    }
    return -1;
  }

 private:
  static float margin(Span<const Wish> wishes) {
    if (wishes.size() < 2) return wishes.empty() ? 0 : wishes[0].worth;
    std::pair<float, float> top = std::minmax(wishes[0].worth, wishes[1].worth);
    for (const Wish& wish : wishes.slice(2, wishes.size())) {
      top = {std::clamp(wish.worth, top.first, top.second), std::max(wish.worth, top.second)};
    }
    return top.second - top.first;
  }

  void grant(int group, Span<const Wish> wishes) {
    const auto count_rivals = [&](int step) {
      ties_.rivals.for_each(group, [&](int rival, int) {
        if (labels_[rival] >= 0) clashes_[labels_[rival]] += step;
      });
    };
    const bool known = ties_.known[group] >= 0;
    const auto is_free = [&](int label) {
      return clashes_[label] == 0 && !(known && owners_[label] >= 0);
    };
    count_rivals(1);
    Wish best{0, -1};
    for (const Wish& wish : wishes) {
      if (wish.label >= count_ || !is_free(wish.label)) continue;
      if (best.label < 0 || wish.worth > best.worth) best = wish;
    }
    for (int label = 0; label < count_ && best.label < 0; ++label) {
      if (is_free(label)) best.label = label;
    }
    if (best.label < 0) {
      best.label =
          static_cast<int>(std::min_element(clashes_.begin(), clashes_.end()) - clashes_.begin());
    }
    count_rivals(-1);
    labels_[group] = best.label;
    if (known && owners_[best.label] < 0) owners_[best.label] = group;
  }

  const Ties& ties_;
  int count_;
  Array<int> labels_;
  Array<int> owners_;   // for each label, the group with a known label that has it
  Array<int> clashes_;  // for each label, the rivals that have it; zero between groups
};

/// The pairs to blame for a clash at `start`. A group with fewer rivals than there are labels can
/// always give way, so such groups are peeled off first.
inline std::string pairs_to_blame(const Ties& ties, int count, int start, Span<const Edge> pairs) {
  Array<int> rivals(ties.groups(), 0);
  Array<int> peeled;
  for (int group = 0; group < ties.groups(); ++group) {
    ties.rivals.for_each(group, [&](int, int) { ++rivals[group]; });
    if (ties.known[group] >= 0) rivals[group] += count;
    if (rivals[group] < count) peeled.push_back(group);
  }
  for (Index next = 0; next < peeled.size(); ++next) {
    ties.rivals.for_each(peeled[next], [&](int rival, int) {
      if (rivals[rival]-- == count) peeled.push_back(rival);
    });
  }
  Array<Edge> blamed;
  Array<int> queue(1, start);
  Array<int> place(ties.groups(), -1);
  place[start] = 0;
  for (int next = 0; next < queue.size(); ++next) {
    ties.rivals.for_each(queue[next], [&](int rival, int pair) {
      if (place[rival] < 0) {
        place[rival] = static_cast<int>(queue.size());
        queue.push_back(rival);
      }
      if (place[rival] > next && std::min(rivals[rival], rivals[queue[next]]) >= count) {
        blamed.push_back(pairs[pair]);
      }
    });
  }
  return pair_list(blamed);
}

struct Feasible {
  int clusters;
  Array<int> labels;  ///< Of the groups.
};

/// The fewest clusters from `least` to `most` that are found to do. Only `chosen` and `most` are
/// worth a long search.
inline Feasible feasible_labels(const Ties& ties, int least, int chosen, int most,
                                Callback<Span<const Wish>(int)> wishes, Run& run) {
  const Options& options = run.options();
  check_known_labels(options, most);
  for (int count = std::max(least, known_clusters(options));; ++count) {
    Coloring coloring(ties, count, wishes);
    const int stuck = coloring.repair(count == chosen || count == most, run);
    if (stuck < 0) return {count, coloring.labels()};
    if (count < most) continue;
    const bool alone = options.must_link.empty() && options.known_labels.empty();
    fail("cannot_link ", pairs_to_blame(ties, count, stuck, options.cannot_link),
         " could not be met with ", count, count == 1 ? " cluster" : " clusters",
         alone ? "" : ", given must_link and knwishess", "; allow more, or drop a pair");
  }
}

}  // namespace spectral::detail
