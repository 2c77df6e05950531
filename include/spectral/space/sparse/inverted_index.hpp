#pragma once

#include <limits>
#include <tuple>

#include "spectral/core/random.hpp"
#include "spectral/core/run.hpp"
#include "spectral/space/sparse/rows.hpp"

namespace spectral::detail {

/// For each term, the points that have it.
template <class Scalar>
class InvertedIndex {
 public:
  struct Posting {
    int point;
    Scalar value;
  };

  /// A pass over all points costs as much as the postings of one point in so many.
  static constexpr int frequent = 8;
  /// Columns, lengths and squares are padded with zeros to a multiple of this many points.
  static constexpr int block = 64;

  /// Point i is row `rows[i]` of `all`, which must outlive the index.
  InvertedIndex(const SparseRows<Scalar>& all, Span<const int> rows, Run& run)
      : metric_(all.squares), starts_(Index{all.term_count} + 3, 0) {
    for (const int row : rows) {
      points_.push_back(all[row]);
      squares_.push_back(all.squares[row]);
      if (all.squares[row] > 0) least_square_ = std::min(least_square_, all.squares[row]);
      for (const int term : points_.back().terms) ++starts_[term + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    run.require_memory(static_cast<double>(starts_.back()) * sizeof(Posting),
                       "the index of the sparse rows", "pass fewer of them");
    postings_.resize(starts_.back());
    for (int i = 0; i < size(); ++i) {
      if (i % 1024 == 0) run.advance();
      for (Index e = 0; e < points_[i].terms.size(); ++e) {
        postings_[starts_[points_[i].terms[e] + 1]++] = {i, points_[i].values[e]};
      }
    }
    starts_.pop_back();
    while (squares_.size() % block != 0) squares_.push_back(0);
    for (const double square : squares_) lengths_.push_back(std::sqrt(square));
    spread_frequent_terms(run);
    order_by_length(rows);
  }

  [[nodiscard]] int size() const { return static_cast<int>(points_.size()); }
  /// With the last one, which stands for the terms that no point has.
  [[nodiscard]] int terms() const { return static_cast<int>(starts_.size() - 1); }
  [[nodiscard]] Index entries() const { return postings_.size(); }
  [[nodiscard]] const SparseMetric& metric() const { return metric_; }
  [[nodiscard]] const SparseRow<Scalar>& point(Index i) const { return points_[i]; }
  [[nodiscard]] const double* squares() const { return squares_.data(); }
  [[nodiscard]] const double* lengths() const { return lengths_.data(); }
  /// No point that has a term has a smaller squared length.
  [[nodiscard]] double least_square() const { return least_square_; }

  [[nodiscard]] Span<const Posting> postings(int term) const {
    return Span<const Posting>(postings_).slice(starts_[term], starts_[term + 1]);
  }

  /// A value over the length of its row, which a float can hold.
  static float direction(const SparseRow<Scalar>& row, double value) {
    return row.square > 0 ? static_cast<float>(value / std::sqrt(row.square)) : 0;
  }

  /// A frequent term's `direction` at every point, which vector loops add up fastest; or null.
  [[nodiscard]] const float* column(int term) const {
    return column_of_[term] < 0 ? nullptr : &columns_[column_of_[term] * squares_.size()];
  }

  /// The work of all the query's dot products, in postings.
  [[nodiscard]] Index cost(const SparseRow<Scalar>& query) const {
    Index sum = 0;
    for (const int term : query.terms) {
      sum += column_of_[term] < 0 ? postings(term).size() : size() / frequent;
    }
    return sum;
  }

  /// Puts the largest values of each list first, for searches that read only the start.
  void sort_by_impact(Run& run) {
    run.parallel_for(terms(), 16, [&](Index begin, Index end) {
      for (Index term = begin; term < end; ++term) {
        std::sort(postings_.begin() + starts_[term], postings_.begin() + starts_[term + 1],
                  [](const Posting& a, const Posting& b) {
          if (std::abs(a.value) != std::abs(b.value)) return std::abs(a.value) > std::abs(b.value);
          return mixed(a.point) < mixed(b.point);
        });
        run.advance();
      }
    });
  }

  /// The points by ascending length, which is their order of distance from a row that shares no
  /// term with them. Those on the shell tie, and each `turn` starts them somewhere else.
  [[nodiscard]] int by_length(Index place, std::uint32_t turn) const {
    return order_[place < ranked_ ? place : ranked_ + (place + turn) % (size() - ranked_)];
  }

 private:
  static std::uint64_t mixed(int number) { return scramble(static_cast<std::uint64_t>(number)); }

  void spread_frequent_terms(const Run& run) {
    Index count = 0;
    for (int term = 0; term < terms(); ++term) {
      const bool pays = postings(term).size() > size() / frequent;
      column_of_.push_back(pays ? static_cast<int>(count++) : -1);
    }
    run.require_memory(static_cast<double>(count * size()) * sizeof(float),
                       "the index of the sparse rows", "pass fewer of them");
    columns_ = Array<float>(count * squares_.size(), 0);
    for (int term = 0; term < terms(); ++term) {
      if (column_of_[term] < 0) continue;
      float* values = &columns_[column_of_[term] * squares_.size()];
      for (const Posting& posting : postings(term))
        values[posting.point] = direction(points_[posting.point], posting.value);
    }
  }

  void order_by_length(Span<const int> rows) {
    Array<std::tuple<double, std::uint64_t, int>> keys;
    for (int i = 0; i < size(); ++i) {
      const bool tied = metric_.shell() > 0 && squares_[i] > 0;
      keys.push_back({tied ? metric_.shell() : squares_[i],
                      tied ? mixed(rows[i]) : static_cast<std::uint64_t>(rows[i]), i});
      ranked_ += tied ? 0 : 1;
    }
    std::sort(keys.begin(), keys.end());
    for (const auto& key : keys) order_.push_back(std::get<2>(key));
  }

  SparseMetric metric_;
  Array<SparseRow<Scalar>> points_;
  Array<double> squares_;
  Array<double> lengths_;
  double least_square_ = std::numeric_limits<double>::max();
  Array<Index> starts_;
  Array<Posting> postings_;
  Array<int> column_of_;
  Array<float> columns_;
  Array<int> order_;
  Index ranked_ = 0;  // the points of `order_` that do not tie
};

}  // namespace spectral::detail
