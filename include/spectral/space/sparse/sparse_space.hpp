#pragma once

#include "spectral/space/recall.hpp"
#include "spectral/space/space.hpp"
#include "spectral/space/sparse/term_search.hpp"

namespace spectral::detail {

/// Euclidean search of sparse rows, on an inverted index.
template <class Scalar>
class SparseSpace final : public Space {
 public:
  SparseSpace(Sparse<Scalar> points, Array<int> rows, Run& run)
      : Space(std::move(rows)), points_(std::move(points)), index_(*points_, this->rows(), run) {
    for (int i = 0; i < size(); ++i) mean_cost_ += index_.cost(index_.point(i));
    mean_cost_ /= std::max(1, size());
    const Search search = run.options().search;
    sorted_ = search == Search::approximate || (search == Search::automatic && mean_cost_ > cheap);
    if (sorted_) index_.sort_by_impact(run);
  }

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& run) const override {
    return std::make_shared<SparseSpace>(points_, std::move(rows), run);
  }

  [[nodiscard]] Coordinates coordinates() const override { return points_; }
  [[nodiscard]] bool is_sparse() const override { return true; }
  [[nodiscard]] Index columns() const override { return points_->term_count; }
  [[nodiscard]] double unrelated() const override {
    const double shell = index_.metric().shell();
    return shell > 0 ? index_.metric().apart(shell, shell) : unlimited;
  }

  void read(int i, double* out) const override {
    std::fill_n(out, columns(), 0.0);
    add(i, 1, out);
  }

  void add(int i, double weight, double* sum) const override {
    const SparseRow<Scalar>& row = index_.point(i);
    for (Index e = 0; e < row.terms.size(); ++e) sum[row.terms[e]] += weight * row.values[e];
  }

  [[nodiscard]] double squared_length(int i) const override { return index_.squares()[i]; }

  void multiply(Span<const int> chosen, const RowMatrix<double>& right,
                double* out) const override {
    with_widest_vectors([&, width = right.cols()](auto) {
      std::fill_n(out, chosen.size() * width, 0.0);
      double* sum = out;
      for (const int i : chosen) {
        const SparseRow<Scalar>& row = index_.point(i);
        for (Index e = 0; e < row.terms.size(); ++e) {
          for_columns(width, [sum, value = double{row.values[e]},
                              line = right.data() + row.terms[e] * width](Index c)
                                 SPECTRAL_INLINE_LAMBDA { sum[c] += value * line[c]; });
        }
        sum += width;
      }
    });
  }

  void distances(int i, Span<const int> others, double* out) const override {
    for (const int j : others) *out++ = index_.metric().distance(index_.point(i), index_.point(j));
  }

  NeighborTable nearest(int count, Run& run) const override {
    set_effort(sorted_ ? least_budget(count, run) : full_effort);
    return own_neighbors(sequence(size()), count, effort(), Until{1}, run);
  }

  NeighborTable nearest_to(const Coordinates& queries, Span<const int> chosen, int count,
                           double limit, bool exact, Run& run) const override {
    return search(*std::get<Sparse<Scalar>>(queries), chosen, {}, count, limit,
                  exact || !sorted_ ? full_effort : effort(), Until{0}, run);
  }

  NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const override {
    return search_subset(targets, queries, count, limit, run);
  }

  void within(double radius, Span<const int> queries, Found found, Run& run) const override {
    TermSearch<Scalar> searcher(index_, rows(), full_effort);
    for (const int i : queries) {
      run.advance();
      Array<int> neighbors;
      Array<double> lengths;
      for (const auto& item : searcher.nearest(index_.point(i), i, size(), radius)) {
        neighbors.push_back(item.point);
        lengths.push_back(item.distance);
      }
      found(i, neighbors, lengths);
    }
  }

 private:
  // Below this many postings for a query, trying out budgets costs more than it saves.
  static constexpr Index cheap = 32768;

  // The first of ever larger budgets that has the recall, unless exact search is as fast. Where
  // neighbours are hardly nearer than other rows, the recall takes a budget that grows with n, so
  // the automatic search stops at one that keeps its time linear.
  Index least_budget(int count, Run& run) const {
    const bool forced = run.options().search == Search::approximate;
    const Index most = 128 * std::max<Index>(64, index_.entries() / size()) + 32 * count;
    const Array<int> sample = Random(run.options().seed).sample(size(), Recall::sample_size);
    const NeighborTable truth = own_neighbors(sample, count, full_effort, Until{0}, run);
    for (Index budget = 64 + 4 * count;
         budget * (forced ? 1 : 2 * TermSearch<Scalar>::overhead) < mean_cost_;
         budget += budget / 4) {
      const Recall recall(own_neighbors(sample, count, budget, Until{0}, run), truth);
      if (!recall.suffices(size()) && (forced || budget < most)) continue;
      recall.report(run);
      if (recall.mean < Recall::poor) {
        run.note("To keep its time linear, the search found only ", std::lround(100 * recall.mean),
                 " % of the nearest neighbours. Search::approximate finds 95 %, in more time.");
      }
      return budget;
    }
    return full_effort;
  }

  NeighborTable own_neighbors(Span<const int> chosen, int count, Index budget, Until end,
                              Run& run) const {
    return search(*points_, rows_at(chosen), chosen, count, unlimited, budget, end, run);
  }

  // `selves` is empty, or names for each query a point to leave out.
  NeighborTable search(const SparseRows<Scalar>& queries, Span<const int> chosen,
                       Span<const int> selves, int count, double limit, Index budget, Until until,
                       Run& run) const {
    NeighborTable table(chosen.size(), count, run);
    run.parallel_for(chosen.size(), std::clamp<Index>(chosen.size() / 16, 48, 2048), until,
                     [&](Index begin, Index end) {
      TermSearch<Scalar> searcher(index_, rows(), budget);
      for (Index q = begin; q < end; ++q) {
        const auto found =
            searcher.nearest(queries[chosen[q]], selves.empty() ? -1 : selves[q], count, limit);
        for (Index t = 0; t < count; ++t) {
          table.neighbors(q)[t] = t < found.size() ? found[t].point : -1;
          table.distances(q)[t] = t < found.size() ? found[t].distance : limit;
        }
        run.advance();
      }
    });
    return table;
  }

  Sparse<Scalar> points_;
  InvertedIndex<Scalar> index_;
  Index mean_cost_ = 0;
  bool sorted_ = false;  // by impact, so that a search may be approximate
};

}  // namespace spectral::detail
