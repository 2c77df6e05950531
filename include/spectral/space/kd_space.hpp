#pragma once

// The only header that uses nanoflann.

#include <array>
#include <cmath>
#include <nanoflann.hpp>

#include "spectral/space/point_space.hpp"

namespace spectral::detail {

/// A norm as the sum of a term for each coordinate.
struct EuclideanNorm {
  static double term(double difference) { return difference * difference; }
  static double length(double sum) { return std::sqrt(sum); }
};

struct ManhattanNorm {
  static double term(double difference) { return std::abs(difference); }
  static double length(double sum) { return sum; }
};

/// A kd-tree on points in double, padded with zeros to `Dims` coordinates.
template <int Dims, class Norm>
class KdTree {
 public:
  using Point = std::array<double, std::size_t{Dims}>;

  explicit KdTree(Array<Point> points)
      : points_(std::move(points)), tree_(Dims, *this, nanoflann::KDTreeSingleIndexAdaptorParams(24)) {}

  [[nodiscard]] const Point& operator[](Index i) const { return points_[i]; }

  static double sum(const double* a, const Point& b) {
    double total = 0;
#pragma GCC unroll 8
    for (std::size_t j = 0; j < Dims; ++j) total += Norm::term(a[j] - b[j]);
    return total;
  }

  /// Calls `visit(j, sum)` for at least all points whose sum of terms is at most `bound()`.
  template <class Bound, class Visit>
  void search(const Point& query, const Bound& bound, const Visit& visit) const {
    Results<Bound, Visit> results{bound, visit};
    tree_.findNeighbors(results, query.data(), {});
  }

  // What nanoflann asks of its data.
  [[nodiscard]] std::size_t kdtree_get_point_count() const { return static_cast<std::size_t>(points_.size()); }
  [[nodiscard]] double kdtree_get_pt(std::size_t i, std::size_t j) const { return points_.data()[i][j]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const { return false; }

 private:
  // NOLINTBEGIN(readability-identifier-naming): nanoflann's names
  struct Metric {
    using ElementType = double;
    using DistanceType = double;
    explicit Metric(const KdTree& owner) : data(owner) {}
    double evalMetric(const double* a, std::uint32_t b, std::size_t /*size*/, double /*worst*/ = 0) const { return sum(a, data.points_[b]); }
    [[nodiscard]] double accum_dist(double a, double b, std::size_t /*axis*/) const { return Norm::term(a - b); }
    const KdTree& data;
  };

  template <class Bound, class Visit>
  struct Results {
    using DistanceType = double;
    using IndexType = std::uint32_t;
    // nanoflann's test is strict and its pruning rounds, so the bound is nudged up to keep ties.
    [[nodiscard]] double worstDist() const { return bound() * (1 + 1e-12) + std::numeric_limits<double>::min(); }
    [[nodiscard]] bool addPoint(double total, std::uint32_t j) const {
      visit(static_cast<int>(j), total);
      return true;
    }
    [[nodiscard]] bool full() const { return true; }
    void sort() const {}
    const Bound& bound;
    const Visit& visit;
  };
  // NOLINTEND(readability-identifier-naming)

  Array<Point> points_;
  nanoflann::KDTreeSingleIndexAdaptor<Metric, KdTree, Dims, std::uint32_t> tree_;
};

/// Exact search in low dimension. Fastest when near points have near numbers.
template <class Scalar, int Dims, class Norm>
class KdSpace final : public PointSpace<Scalar> {
 public:
  KdSpace(Dense<Scalar> points, Array<int> rows, Run& run)
      : PointSpace<Scalar>(std::move(points), std::move(rows)), tree_(gathered(run)) {}

  void distances(int i, Span<const int> others, double* out) const override {
    const Point from = tree_[i];
    for (const int j : others) *out++ = Norm::length(Tree::sum(from.data(), tree_[j]));
  }

  NeighborTable nearest(int count, Run& run) const override {
    NeighborTable table(this->size(), count, run);
    run.parallel_for(this->size(), 256, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) fill(table, i, tree_[i], i, unlimited);
    }, 1);
    return table;
  }

  NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count, double limit, bool /*exact*/, Run& run) const override {
    NeighborTable table(chosen.size(), count, run);
    run.parallel_for(chosen.size(), 256, [&](Index begin, Index end) {
      for (Index q = begin; q < end; ++q) fill(table, q, widened(queries.row(chosen[q])), -1, limit);
    });
    return table;
  }

  NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count, double limit, Run& run) const override {
    return this->template search_subset<KdSpace>(targets, queries, count, limit, run);
  }

  void within(double radius, Span<const int> queries, Space::Found found, Run& run) const override {
    Array<int> neighbors;
    Array<double> lengths;
    for (const int i : queries) {
      neighbors.clear();
      lengths.clear();
      tree_.search(tree_[i], [bound = Norm::term(radius)] { return bound; }, [&](int j, double sum) {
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

  void fill(const NeighborTable& table, Index row, const Point& query, Index self, double limit) const {
    Nearest list(table, row, this->rows().data(), Norm::term(limit));
    tree_.search(query, [&] { return list.bound(); }, [&](int j, double sum) {
      if (j != self) list.offer(j, sum);
    });
    for (double& sum : table.distances(row)) sum = Norm::length(sum);
  }

  Tree tree_;
};

}  // namespace spectral::detail
