#pragma once

// The caller's own neighbour index.

#include <vector>

#include "spectral/space/recall.hpp"
#include "spectral/space/source.hpp"

namespace spectral {

/// `search(query, count)` gives the numbers of about the `count` points nearest to the coordinates
/// at `query`, in any order. Several threads may call it at once.
template <class Scalar>
using NeighborSearch = std::function<std::vector<int>(const Scalar* query, int count)>;

/// Indexes the rows of a matrix, which lives as long as the search does.
template <class Scalar>
using IndexBuilder =
    std::function<NeighborSearch<Scalar>(const Eigen::Map<const RowMatrix<Scalar>>& points)>;

namespace detail {

/// The index only proposes neighbours. They are measured here, so that distances are exact and
/// symmetric whatever it holds.
template <class Scalar>
class IndexSpace final : public MetricSpace<Scalar, RowMetric<Scalar>> {
  using Base = MetricSpace<Scalar, RowMetric<Scalar>>;

 public:
  /// `own_metric` is used with `Measure::own` only.
  IndexSpace(Dense<Scalar> points, Array<int> rows, Measure measure,
             const RowMetric<Scalar>& own_metric, IndexBuilder<Scalar> build, Run& run)
      : Base(std::move(points), std::move(rows), metric_for(measure, own_metric)),
        measure_(measure),
        build_(std::move(build)),
        indexed_(packed(run)),
        search_(build_({indexed_.data, indexed_.rows, indexed_.cols})) {
    if (!search_) fail("the index builder gave an empty search");
  }

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& run) const override {
    return std::make_shared<IndexSpace>(this->points(), std::move(rows), measure_, this->metric(),
                                        build_, run);
  }

  [[nodiscard]] Index columns() const override {
    return measure_ == Measure::euclidean ? indexed_.cols : 0;
  }

  NeighborTable nearest(int count, Run& run) const override {
    if (run.options().search == Search::exact) return Base::nearest(count, run);
    const Array<int> all = sequence(this->size());
    const Array<int> sample = Random(run.options().seed).sample(all.size(), Recall::sample_size);
    const Recall recall(ask(indexed_, sample, true, count, unlimited, false, Until{0}, run),
                        ask(indexed_, sample, true, count, unlimited, true, Until{0}, run));
    recall.report(run);
    if (recall.mean < Recall::poor) {
      run.note("The index found only ", std::lround(100 * recall.mean),
               " % of the nearest neighbours. Let it search harder, and check its metric.");
    }
    return ask(indexed_, all, true, count, unlimited, false, Until{1}, run);
  }

  NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                       double limit, bool exact, Run& run) const override {
    return ask(queries, chosen, false, count, limit, exact, Until{0}, run);
  }

 private:
  static RowMetric<Scalar> metric_for(Measure measure, const RowMetric<Scalar>& own_metric) {
    if (measure == Measure::own) return own_metric;
    if (measure == Measure::manhattan) return ManhattanDistance{};
    return [](const Scalar* a, const Scalar* b, Index size) {
      return std::sqrt(squared_distance(a, b, size));
    };
  }

  // The points one after another, copied unless they lie so already.
  Dense<Scalar> packed(Run& run) const {
    Dense<Scalar> all = this->points();
    if (all.rows == this->size() && all.row_step == all.cols &&
        std::is_sorted(this->rows().begin(), this->rows().end())) {
      return all;
    }
    all.rows = this->size();
    return copy_of(all, run,
                   [&](Index i, Scalar* row) { std::copy_n(this->point(i), all.cols, row); });
  }

  // With `own`, the queries are the points, and each is left out of its list. A query for which the
  // index gives too few is compared with all points.
  NeighborTable ask(const Dense<Scalar>& queries, Span<const int> chosen, bool own, int count,
                    double limit, bool exact, Until until, Run& run) const {
    NeighborTable table(chosen.size(), count, run);
    const int wanted = std::min(this->size(), count + (own ? 1 : 0));
    run.parallel_for(chosen.size(), 8, until, [&](Index begin, Index end) {
      for (Index q = begin; q < end; ++q) {
        const Scalar* query = queries.row(chosen[q]);
        Array<int> offered = exact ? Array<int>() : proposals(query, wanted);
        if (offered.size() < wanted) offered = sequence(this->size());
        Nearest list(table, q, this->rows().data(), limit);
        for (const int j : offered) {
          if (own && j == chosen[q]) continue;
          list.offer(j, own ? this->distance(chosen[q], j) : this->measure(query, j, chosen[q]));
        }
      }
    });
    return table;
  }

  Array<int> proposals(const Scalar* query, int count) const {
    Array<int> found;
    for (const int j : search_(query, count)) {
      if (j >= this->size()) {
        fail("the index gave neighbour ", j, "; it was built on ", this->size(), " points");
      }
      if (j >= 0) found.push_back(j);  // some indexes fill up with -1
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  Measure measure_;
  IndexBuilder<Scalar> build_;
  Dense<Scalar> indexed_;
  NeighborSearch<Scalar> search_;
};

template <class Scalar>
std::shared_ptr<const Space> index_space(Dense<Scalar> points, Array<int> rows, Measure measure,
                                         const RowMetric<Scalar>& own_metric,
                                         const IndexBuilder<Scalar>& build, Run& run) {
  return std::make_shared<IndexSpace<Scalar>>(std::move(points), std::move(rows), measure,
                                              own_metric, build, run);
}

}  // namespace detail
}  // namespace spectral
