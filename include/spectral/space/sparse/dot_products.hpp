#pragma once

#include "spectral/space/sparse/leaders.hpp"

namespace spectral::detail {

/// One thread's room for the dot products of a query with the points that share a term with it.
template <class Scalar>
class DotProducts {
 public:
  explicit DotProducts(const InvertedIndex<Scalar>& index)
      : index_(index), sums_(round_up(index.size(), block), 0.0) {}

  /// Offers the exact products of all points but `self`.
  void of_all_terms(const SparseRow<Scalar>& query, int self, Leaders<Scalar>& leaders) {
    lists_.clear();
    for (const int term : query.terms) lists_.push_back(index_.postings(term));
    with_widest_vectors([&, n = Index{index_.size()}, sums = sums_.data()](auto bytes) {
      for (Index e = 0; e < query.terms.size(); ++e) {
        const double weight = query.values[e];
        prefetch_after(e);
        if (const Scalar* column = index_.column(query.terms[e])) {
          for_each_index(n, [=](Index j) SPECTRAL_INLINE_LAMBDA {
            sums[j] = add_product(sums[j], weight, column[j], bytes);
          });
        } else {
          add(lists_[e], weight, bytes);
        }
      }
    });
    collect(self, leaders);
  }

  /// Offers the products from about the `budget` postings that add most. The index must be sorted
  /// by impact.
  void of_largest_postings(const SparseRow<Scalar>& query, int self, Index budget,
                           Leaders<Scalar>& leaders) {
    share_out(query, budget);
    for (Index e = 0; e < lists_.size(); ++e) {
      prefetch_after(e);
      add(lists_[e], query.values[e], VectorBytes<16>{});
    }
    collect(self, leaders);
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
  static constexpr int block = 64;  // sums that a sweep tests at once
  using Postings = Span<const typename InvertedIndex<Scalar>::Posting>;

  [[gnu::always_inline]] void prefetch_after(Index e) const {
    const Postings& next = lists_[std::min(e + 3, lists_.size() - 1)];
    prefetch(next.data(), next.size());
  }

  template <class Bytes>
  [[gnu::always_inline]] void add(Postings postings, double weight, Bytes bytes) {
    double* sums = sums_.data();
    for (const auto [j, value] : postings) sums[j] = add_product(sums[j], weight, value, bytes);
  }

  // Offers the sums and clears them, by way of the lists that were read unless those are long.
  void collect(int self, Leaders<Scalar>& leaders) {
    if (self >= 0) sums_[self] = 0;
    Index read = 0;
    for (const Postings& list : lists_) read += list.size();
    if (read > index_.size() / InvertedIndex<Scalar>::frequent) return sweep(leaders);
    double* sums = sums_.data();
    for (const Postings& list : lists_) {
      for (const auto& posting : list) {
        const double sum = std::exchange(sums[posting.point], 0.0);
        if (sum > leaders.least_dot()) leaders.offer(posting.point, sum);
      }
    }
  }

  void sweep(Leaders<Scalar>& leaders) {
    with_widest_vectors([&, size = sums_.size(), all = sums_.data()](auto) {
      for (Index first = 0; first < size; first += block) {
        double* sums = all + first;
        const double least = leaders.least_dot();
        std::uint64_t ahead = 0;
#pragma GCC unroll 1
        for (std::uint64_t c = 0; c < block; ++c) ahead |= std::uint64_t{sums[c] > least} << c;
        for (; ahead != 0; ahead &= ahead - 1) {
          const int c = std::countr_zero(ahead);
          leaders.offer(static_cast<int>(first + c), sums[c]);
        }
#pragma GCC unroll 8
        for (Index c = 0; c < block; c += lanes) std::fill_n(sums + c, lanes, 0.0);
      }
    });
  }

  // Sets how much of each list to read, by lengthening the one whose next posting adds most.
  void share_out(const SparseRow<Scalar>& query, Index budget) {
    lists_.clear();
    heap_.clear();
    const auto enter = [&](Index e) {
      if (lists_[e].size() == index_.postings(query.terms[e]).size()) return;
      heap_.push_back({std::abs(double{query.values[e]} * double{lists_[e].end()->value}), e});
      std::push_heap(heap_.begin(), heap_.end());
    };
    for (const int term : query.terms) lists_.push_back(index_.postings(term).slice(0, 0));
    for (const Postings& list : lists_) prefetch(list.data(), 1);
    for (Index e = 0; e < query.terms.size(); ++e) enter(e);
    for (Index total = 0; total < budget && !heap_.empty();) {
      std::pop_heap(heap_.begin(), heap_.end());
      const Index e = heap_.back().second;
      heap_.pop_back();
      const Postings whole = index_.postings(query.terms[e]);
      const Index taken = lists_[e].size();
      const Index step = std::min(std::max(budget / 64 + 1, taken / 2), whole.size() - taken);
      lists_[e] = whole.slice(0, taken + step);
      total += step;
      enter(e);
    }
  }

  const InvertedIndex<Scalar>& index_;
  Array<double> sums_;     // for each point; all 0 between calls
  Array<Postings> lists_;  // what is read of each term of the query
  Array<std::pair<double, Index>> heap_;
  Array<Scalar> spread_;  // the query's value for each term; all 0 between calls
  Array<double> exact_;
};

}  // namespace spectral::detail
