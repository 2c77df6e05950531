#pragma once

#include <limits>

#include "spectral/space/neighbor_table.hpp"
#include "spectral/space/row_order.hpp"
#include "spectral/space/sparse/dot_products.hpp"

namespace spectral::detail {

/// One thread's search of an inverted index.
///
/// A query whose lists are short is answered exactly. Otherwise only the `budget` postings with the
/// largest products are read, and the points that lead on those are measured in full. The long
/// lists of frequent terms hold small weights, so they are the ones cut short.
template <class Scalar>
class TermSearch {
 public:
  struct Found {
    double distance;
    int row;
    int point;

    bool operator<(const Found& other) const {
      return distance != other.distance ? distance < other.distance : row < other.row;
    }
  };

  /// What a search within a budget costs in all, in budgets.
  static constexpr Index overhead = 4;

  TermSearch(const InvertedIndex<Scalar>& index, Span<const int> rows, Index budget)
      : index_(index), rows_(rows), budget_(budget), dots_(index) {}

  /// Up to `count` points within `limit`, nearest first. `self` is left out, unless it is -1.
  Span<const Found> nearest(const SparseRow<Scalar>& query, int self, Index count, double limit) {
    found_.clear();
    const auto keep = [&](int j, double dot) {
      found_.push_back({index_.metric().distance(query, index_.point(j), dot), rows_[j], j});
    };
    if (index_.cost(query) / overhead <= budget_) {
      dots_.of_all_terms(query, self);
      for (const int c : leaders(query, count, limit)) keep(dots_.points()[c], dots_.values()[c]);
    } else {
      dots_.of_largest_postings(query, self, budget_);
      dots_.of_points(query, finalists(query, count), keep);
    }
    std::sort(found_.begin(), found_.end());
    add_unrelated(query, self, count, limit);
    const auto within = [&](const Found& found) { return found.distance <= limit; };
    const Index kept = std::partition_point(found_.begin(), found_.end(), within) - found_.begin();
    return {found_.data(), std::min(count, kept)};
  }

 private:
  static constexpr double far = std::numeric_limits<double>::max();

  // The places among the products of at least the `count` nearest points within `limit`.
  Span<int> leaders(const SparseRow<Scalar>& query, Index count, double limit) {
    constexpr double rounding = 1e-12;
    const Span<const int> points = dots_.points();
    keys_.resize(points.size());
    for (Index c = 0; c < points.size(); ++c) {
      const double dot = dots_.values()[c];
      keys_[c] = dot == 0 ? far : (query.square + index_.squares()[points[c]]) - 2 * dot;
    }
    const double bound = std::min({bound_on_smallest(count), limit * limit, far / 2});
    return places_up_to(bound + rounding * (query.square + std::abs(bound)));
  }

  // The points that lead on incomplete products: as many as cost about the budget to measure.
  Span<int> finalists(const SparseRow<Scalar>& query, Index count) {
    const Span<const int> points = dots_.points();
    const Index wanted = count + budget_ / (8 + index_.entries() / index_.size() / 2);
    const bool one_length = index_.metric().shell() > 0;
    keys_.resize(points.size());
    for (Index c = 0; c < points.size(); ++c) {
      const double dot = dots_.values()[c];
      keys_[c] =
          dot == 0 ? far : (one_length ? query.square : index_.squares()[points[c]]) - 2 * dot;
    }
    Span<int> chosen = places_up_to(std::min(bound_on_smallest(wanted), far / 2));
    if (chosen.size() > wanted) {
      std::nth_element(chosen.begin(), chosen.begin() + wanted, chosen.end(), [&](int a, int b) {
        return keys_[a] != keys_[b] ? keys_[a] < keys_[b] : a < b;
      });
      chosen = chosen.slice(0, wanted);
    }
    for (int& place : chosen) place = points[place];
    return chosen;
  }

  // A value that at least `count` keys do not exceed, and few more: it is taken from the minima of
  // groups, which one vector loop finds.
  double bound_on_smallest(Index count) {
    if (keys_.size() <= count) return far;
    const Index groups = std::min(keys_.size(), round_up(4 * count, lanes));
    minima_ = Array<double>(groups, far);
    with_widest_vectors([&, least = minima_.data()](auto) {
      for (Index first = 0; first < keys_.size(); first += groups) {
        for_each_index(std::min(groups, keys_.size() - first),
                       [least, keys = &keys_[first]](Index g) SPECTRAL_INLINE_LAMBDA {
          least[g] = keys[g] < least[g] ? keys[g] : least[g];
        });
      }
    });
    std::nth_element(minima_.begin(), minima_.begin() + count - 1, minima_.end());
    return minima_[count - 1];
  }

  Span<int> places_up_to(double bound) {
    places_.resize(keys_.size() + 1);
    Index kept = 0;
    for (int c = 0; c < keys_.size(); ++c) {
      places_[kept] = c;
      kept += keys_[c] <= bound ? 1 : 0;
    }
    return {places_.data(), kept};
  }

  // The lists do not show the points that share no term with the query, of which the shortest are
  // the nearest. Takes them in turn until `count` points are known to be no farther.
  void add_unrelated(const SparseRow<Scalar>& query, int self, Index count, double limit) {
    const Index related = found_.size();
    const auto turn = static_cast<std::uint32_t>(hash_key(query));
    Array<int> known;
    for (Index place = 0, nearer = 0, added = 0; place < index_.size(); ++place) {
      const int j = index_.by_length(place, turn);
      const double apart = index_.metric().apart(query.square, index_.squares()[j]);
      while (nearer < related && found_[nearer].distance < apart) ++nearer;
      if (nearer + added >= count || apart > limit) break;
      if (place == 0) {
        for (const Found& found : found_) known.push_back(found.point);
        std::sort(known.begin(), known.end());
      }
      if (j == self || std::binary_search(known.begin(), known.end(), j)) continue;
      found_.push_back({index_.metric().distance(query, index_.point(j)), rows_[j], j});
      added += found_.back().distance <= apart ? 1 : 0;
    }
    if (found_.size() > related) std::sort(found_.begin(), found_.end());
  }

  const InvertedIndex<Scalar>& index_;
  Span<const int> rows_;
  Index budget_;
  DotProducts<Scalar> dots_;
  Array<double> keys_;  // for each product, what orders it by distance
  Array<double> minima_;
  Array<int> places_;
  Array<Found> found_;
};

}  // namespace spectral::detail
