#pragma once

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
      : index_(index), rows_(rows), budget_(budget), dots_(index), leaders_(index) {}

  /// Up to `count` points within `limit`, nearest first. `self` is left out, unless it is -1.
  Span<const Found> nearest(const SparseRow<Scalar>& query, int self, Index count, double limit) {
    if (index_.cost(query) / overhead <= budget_) {
      leaders_.start(query, count, limit, true);
      dots_.of_all_terms(query, self, leaders_);
    } else {
      // As many more as cost about the budget to measure.
      const Index more = budget_ / (16 + index_.entries() / index_.size());
      leaders_.start(query, count + more, unlimited, false);
      dots_.of_largest_postings(query, self, budget_, leaders_);
    }
    finalists_.clear();
    for (const auto& leader : leaders_.finish()) finalists_.push_back(leader.point);
    found_.clear();
    dots_.of_points(query, finalists_, [&](int j, double dot) {
      found_.push_back({index_.metric().distance(query, index_.point(j), dot), rows_[j], j});
    });
    std::sort(found_.begin(), found_.end());
    add_unrelated(query, self, count, limit);
    const auto within = [&](const Found& found) { return found.distance <= limit; };
    const Index kept = std::partition_point(found_.begin(), found_.end(), within) - found_.begin();
    return {found_.data(), std::min(count, kept)};
  }

 private:
  // The leaders lack the points that share no term with the query or have a negative product, of
  // which the shortest may be nearest. Takes them in turn until `count` are known to be no farther.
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
  Leaders<Scalar> leaders_;
  Array<int> finalists_;
  Array<Found> found_;
};

}  // namespace spectral::detail
