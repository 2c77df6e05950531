#pragma once

#include "spectral/space/sparse/leaders.hpp"

namespace spectral::detail {

/// One thread's room for the dot products of a query with the points that share a term with it.
template <class Scalar>
class DotProducts {
 public:
  explicit DotProducts(const InvertedIndex<Scalar>& index)
      : index_(index), sums_(round_up(index.size(), block), 0.0) {}

  /// Offers the products of all points but `self`. Those of frequent terms are rounded to float.
  void of_all_terms(const SparseRow<Scalar>& query, int self, Leaders<Scalar>& leaders) {
    lists_.clear();
    columns_.clear();
    for (Index e = 0; e < query.terms.size(); ++e) {
      const float* column = index_.column(query.terms[e]);
      if (column != nullptr) columns_.push_back({index_.direction(query, query.values[e]), column});
      lists_.push_back(column != nullptr ? Postings() : index_.postings(query.terms[e]));
    }
    add_up(query, self, leaders);
  }

  /// Offers the products from about the `budget` postings that add most. The index must be sorted
  /// by impact.
  void of_largest_postings(const SparseRow<Scalar>& query, int self, Index budget,
                           Leaders<Scalar>& leaders) {
    share_out(query, budget);
    columns_.clear();
    add_up(query, self, leaders);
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
  static constexpr int block = InvertedIndex<Scalar>::block;
  using Postings = Span<const typename InvertedIndex<Scalar>::Posting>;

  struct Column {
    float weight;
    const float* values;
  };

  // Makes the sums, offers them and clears them: by way of the lists, unless those are long.
  void add_up(const SparseRow<Scalar>& query, int self, Leaders<Scalar>& leaders) {
    double* sums = sums_.data();
    Index read = 0;
    for (Index e = 0; e < lists_.size(); ++e) {
      const Postings& next = lists_[std::min(e + 3, lists_.size() - 1)];
      prefetch(next.data(), next.size());
      const double weight = query.values[e];
      for (const auto [j, value] : lists_[e]) sums[j] += weight * value;
      read += lists_[e].size();
    }
    const bool all = !columns_.empty() || read > index_.size() / InvertedIndex<Scalar>::frequent;
    if (self >= 0) sums[self] = all ? std::numeric_limits<double>::lowest() / 4 : 0;
    if (all) {
      if (!columns_.empty())
        leaders.allow_rounding(static_cast<double>(columns_.size() + 2) * 0x1p-20);
      leaders.expect(add_columns(std::sqrt(query.square)));
      return sweep(leaders);
    }
    for (const Postings& list : lists_) {
      for (const auto& posting : list) {
        const double sum = std::exchange(sums[posting.point], 0.0);
        if (sum > leaders.least_dot()) leaders.offer(posting.point, sum);
      }
    }
  }

  // Adds the frequent terms, with a few sums at a time in registers. Returns the least key of the
  // points at each place of a block.
  std::array<double, block> add_columns(double length) {
    std::array<double, block> result{};
    with_widest_vectors([&, size = sums_.size(), sums = sums_.data(), squares = index_.squares(),
                         length, lengths = index_.lengths(),
                         columns = Span<const Column>(columns_)](auto) {
      constexpr Index panel = 4 * lanes;
      constexpr double none = std::numeric_limits<double>::max() / 4;
      std::array<double, block> least;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      least.fill(none);
      for (Index first = 0; first < size; first += panel) {
        std::array<float, panel> own{};
        for (const Column column : columns) {
#pragma GCC unroll 32
          for (Index c = 0; c < panel; ++c)
            own.data()[c] += column.weight * column.values[first + c];
        }
        for_columns(panel, [&, lowest = least.data() + first % block](Index c) {
          const double dot = sums[first + c] += own.data()[c] * length * lengths[first + c];
          const double key = squares[first + c] - 2 * dot + (dot > 0 ? 0 : none);
          lowest[c] = key < lowest[c] ? key : lowest[c];
        });
      }
      result = least;
    });
    return result;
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
  Array<Column> columns_;  // or its column, if it has one
  Array<std::pair<double, Index>> heap_;
  Array<Scalar> spread_;  // the query's value for each term; all 0 between calls
  Array<double> exact_;
};

}  // namespace spectral::detail
