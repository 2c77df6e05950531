#pragma once

// The only header that uses nanoflann.

#include <array>
#include <cmath>
#include <limits>
#include <nanoflann.hpp>

#include "spectral/core/array.hpp"
#include "spectral/space/norms.hpp"

namespace spectral::detail {

/// A kd-tree on points in double, padded with zeros to `Dims` coordinates.
template <int Dims, class Norm>
class KdTree {
 public:
  using Point = std::array<double, std::size_t{Dims}>;

  explicit KdTree(Array<Point> points)
      : points_(std::move(points)),
        tree_(Dims, *this, nanoflann::KDTreeSingleIndexAdaptorParams(32)) {}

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
  [[nodiscard]] std::size_t kdtree_get_point_count() const {
    return static_cast<std::size_t>(points_.size());
  }
  [[nodiscard]] double kdtree_get_pt(std::size_t i, std::size_t j) const {
    return points_.data()[i][j];
  }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

 private:
  // NOLINTBEGIN(readability-identifier-naming): nanoflann's names
  struct Metric {
    using ElementType = double;
    using DistanceType = double;
    explicit Metric(const KdTree& owner) : data(owner) {}
    double evalMetric(const double* a, std::uint32_t b, std::size_t /*size*/,
                      double /*worst*/ = 0) const {
      return sum(a, data.points_[b]);
    }
    [[nodiscard]] double accum_dist(double a, double b, std::size_t /*axis*/) const {
      return Norm::term(a - b);
    }
    const KdTree& data;
  };

  template <class Bound, class Visit>
  struct Results {
    using DistanceType = double;
    using IndexType = std::uint32_t;
    // nanoflann's test is strict and its pruning rounds, so the bound is nudged up to keep ties.
    [[nodiscard]] double worstDist() const {
      return bound() * (1 + 1e-12) + std::numeric_limits<double>::min();
    }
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

}  // namespace spectral::detail
