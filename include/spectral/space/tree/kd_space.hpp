#pragma once

#include "spectral/space/point_space.hpp"
#include "spectral/space/tree/group_search.hpp"

namespace spectral::detail {

/// Exact search in low dimension. Fastest when near points have near numbers.
template <class Scalar, int Dims, class Norm>
class KdSpace final : public PointSpace<Scalar> {
 public:
  KdSpace(Dense<Scalar> points, Array<int> rows, Run& run)
      : PointSpace<Scalar>(std::move(points), std::move(rows)), tree_(gathered(run)) {}

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& run) const override {
    return std::make_shared<KdSpace>(this->points(), std::move(rows), run);
  }

  void distances(int i, Span<const int> others, double* out) const override {
    const Point from = tree_[i];
    for (const int j : others) *out++ = Norm::length(Tree::sum(from.data(), tree_[j]));
  }

  NeighborTable nearest(int count, Run& run) const override {
    NeighborTable table(this->size(), count, run);
    run.parallel_for(this->size(), std::clamp(this->size() / 16, 64, 2048), Until{1},
                     [&](Index begin, Index end) {
      GroupSearch<Dims, Norm> group(tree_, table, this->rows().data());
      fill(table, begin, tree_[begin], begin, unlimited);
      for (Index i = begin + 1, known = begin; i < end;) {
        // The last few points' neighbourhoods tell how far the next ones' will reach.
        double reach = 0;
        for (Index before = known; before < i; ++before) {
          reach += table.distances(before)[count - 1] / static_cast<double>(i - known);
        }
        known = std::max(begin, i - 2);
        for (const Index last = group.fetch(i, end, 1.3 * reach); i < last; ++i) {
          if (!group.select(i)) fill(table, i, tree_[i], i, unlimited);
        }
      }
    });
    return table;
  }

  NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                       double limit, bool /*exact*/, Run& run) const override {
    NeighborTable table(chosen.size(), count, run);
    run.parallel_for(chosen.size(), 256, [&](Index begin, Index end) {
      for (Index q = begin; q < end; ++q) {
        fill(table, q, widened(queries.row(chosen[q])), -1, limit);
      }
    });
    return table;
  }

  NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const override {
    return this->search_subset(targets, queries, count, limit, run);
  }

  void within(double radius, Span<const int> queries, Space::Found found, Run& run) const override {
    Array<int> neighbors;
    Array<double> lengths;
    for (const int i : queries) {
      neighbors.clear();
      lengths.clear();
      tree_.search(tree_[i], [bound = Norm::term(radius)] { return bound; },
                   [&](int j, double sum) {
        const double length = Norm::length(sum);
        if (j == i || length > radius) return;
        neighbors.push_back(j);
        lengths.push_back(length);
      });
      found(i, neighbors, lengths);
      if (neighbors.size() > 4096) run.advance();
    }
  }

 private:
  using Tree = KdTree<Dims, Norm>;
  using Point = typename Tree::Point;

  Point widened(const Scalar* row) const {
    Point point{};
    for (Index j = 0; j < Dims; ++j) point.data()[j] = j < this->points().cols ? row[j] : 0;
    return point;
  }

  Array<Point> gathered(Run& run) const {
    Array<Point> all(this->size());
    run.parallel_for(all.size(), grain_for(Dims), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) all[i] = widened(this->point(i));
    });
    return all;
  }

  void fill(const NeighborTable& table, Index row, const Point& query, Index self,
            double limit) const {
    Nearest list(table, row, this->rows().data(), Norm::term(limit));
    tree_.search(query, [&] { return list.bound(); }, [&](int j, double sum) {
      if (j != self) list.offer(j, sum);
    });
    for (double& sum : table.distances(row)) sum = Norm::length(sum);
  }

  Tree tree_;
};

}  // namespace spectral::detail
