#pragma once

#include "spectral/space/sparse/inverted_index.hpp"

namespace spectral::detail {

/// One thread's room for the dot products of a query with the points that share a term with it.
template <class Scalar>
class DotProducts {
 public:
  explicit DotProducts(const InvertedIndex<Scalar>& index)
      : index_(index), sums_(index.size(), 0.0) {}

  /// The outcome of the last call. Points may be listed with a product of 0, and then repeatedly.
  [[nodiscard]] Span<const int> points() const { return {points_.data(), count_}; }
  [[nodiscard]] const double* values() const { return values_.data(); }

  /// Exactly.
  void of_all_terms(const SparseRow<Scalar>& query, int self) {
    const Index n = index_.size();
    const Index cost = index_.cost(query);
    const bool sweep = 4 * cost > n || std::any_of(query.terms.begin(), query.terms.end(),
                                                   [&](int term) { return index_.column(term); });
    start(sweep ? n : cost);
    with_widest_vectors([&, n, sums = sums_.data()](auto bytes) {
      for (Index e = 0; e < query.terms.size(); ++e) {
        const double weight = query.values[e];
        if (const Scalar* column = index_.column(query.terms[e])) {
          for_each_index(n, [=](Index j) SPECTRAL_INLINE_LAMBDA {
            sums[j] = add_product(sums[j], weight, column[j], bytes);
          });
        } else if (sweep) {
          for (const auto [j, value] : index_.postings(query.terms[e])) {
            sums[j] = add_product(sums[j], weight, value, bytes);
          }
        } else {
          add(index_.postings(query.terms[e]), weight, bytes);
        }
      }
    });
    if (self >= 0) sums_[self] = 0;
    if (!sweep) return collect();
    count_ = n;
    std::iota(points_.begin(), points_.begin() + n, 0);
    std::copy_n(sums_.begin(), n, values_.begin());
    std::fill(sums_.begin(), sums_.end(), 0.0);
  }

  /// From about the `budget` postings that add most. The index must be sorted by impact.
  void of_largest_postings(const SparseRow<Scalar>& query, int self, Index budget) {
    const Index total = share_out(query, budget);
    start(total);
    for (Index e = 0; e < query.terms.size(); ++e) {
      add(index_.postings(query.terms[e]).slice(0, taken_[e]), query.values[e], VectorBytes<16>{});
    }
    if (self >= 0) sums_[self] = 0;
    collect();
  }

  /// Calls `visit(j, product)` with the exact product for each of some points.
  template <class Visit>
  void of_points(const SparseRow<Scalar>& query, Span<const int> chosen, const Visit& visit) {
    if (spread_.empty()) spread_ = Array<Scalar>(index_.terms(), 0);
    for (Index e = 0; e < query.terms.size(); ++e) spread_[query.terms[e]] = query.values[e];
    exact_.resize(chosen.size());
    with_widest_vectors([&, spread = spread_.data()](auto bytes) {
      constexpr Index ahead = 6;
      for (Index c = 0; c < chosen.size(); ++c) {
        prefetch(&index_.point(chosen[std::min(c + 2 * ahead, chosen.size() - 1)]), 1);
        const SparseRow<Scalar>& next =
            index_.point(chosen[std::min(c + ahead, chosen.size() - 1)]);
        prefetch(next.terms.data(), next.terms.size() + lanes);
        prefetch(next.values, next.terms.size() + lanes);
        const SparseRow<Scalar> row = index_.point(chosen[c]);
        double sum = 0;
        for (Index e = 0; e < row.terms.size(); ++e) {
          sum = add_product(sum, spread[row.terms[e]], row.values[e], bytes);
        }
        exact_[c] = sum;
      }
    });
    for (const int term : query.terms) spread_[term] = 0;
    for (Index c = 0; c < chosen.size(); ++c) visit(chosen[c], exact_[c]);
  }

 private:
  using Postings = Span<const typename InvertedIndex<Scalar>::Posting>;

  void start(Index most) {
    count_ = 0;
    if (most < points_.size()) return;
    points_.resize(most + 1);
    values_.resize(most + 1);
  }

  template <class Bytes>
  [[gnu::always_inline]] void add(Postings postings, double weight, Bytes bytes) {
    double* sums = sums_.data();
    int* next = points_.data() + count_;
    for (const auto [j, value] : postings) {
      *next = j;
      next += sums[j] == 0 ? 1 : 0;
      sums[j] = add_product(sums[j], weight, value, bytes);
    }
    count_ = next - points_.data();
  }

  void collect() {
    for (Index c = 0; c < count_; ++c) values_[c] = std::exchange(sums_[points_[c]], 0.0);
  }

  // Sets how much of each list to read, by lengthening the one whose next posting adds most.
  Index share_out(const SparseRow<Scalar>& query, Index budget) {
    taken_ = Array<Index>(query.terms.size(), 0);
    Array<std::pair<double, Index>> heap;
    const auto enter = [&](Index e) {
      const Postings list = index_.postings(query.terms[e]);
      if (taken_[e] == list.size()) return;
      heap.push_back({std::abs(double{query.values[e]} * double{list[taken_[e]].value}), e});
      std::push_heap(heap.begin(), heap.end());
    };
    for (Index e = 0; e < query.terms.size(); ++e) enter(e);
    Index total = 0;
    while (total < budget && !heap.empty()) {
      std::pop_heap(heap.begin(), heap.end());
      const Index e = heap.back().second;
      heap.pop_back();
      const Index step = std::min(std::max(budget / 64 + 1, taken_[e] / 2),
                                  index_.postings(query.terms[e]).size() - taken_[e]);
      taken_[e] += step;
      total += step;
      enter(e);
    }
    return total;
  }

  const InvertedIndex<Scalar>& index_;
  Array<double> sums_;  // for each point; all 0 between calls
  Array<int> points_;
  Array<double> values_;
  Index count_ = 0;
  Array<Index> taken_;
  Array<Scalar> spread_;  // the query's value for each term; all 0 between calls
  Array<double> exact_;
};

}  // namespace spectral::detail
