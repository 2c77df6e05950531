#pragma once

// The only header that uses nanoflann.

#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <nanoflann.hpp>

#include "spectral/core/array.hpp"
#include "spectral/core/callback.hpp"
#include "spectral/space/norms.hpp"

namespace spectral::detail {

/// A point in double, padded with zeros.
using KdPoint = std::array<double, 8>;

template <class Norm, int Dims>
double sum_of_terms(const double* a, const double* b) {
  double total = 0;
#pragma GCC unroll 8
  for (Index j = 0; j < Dims; ++j) total += Norm::term(a[j] - b[j]);
  return total;
}

/// Calls `visit(j, sum)` for at least all points whose sum of terms is at most the bound. The visit
/// returns the bound from then on.
class KdVisitor {
 public:
  KdVisitor(double bound, Callback<double(int, double)> visit) : visit_(visit) { tighten(bound); }

  // NOLINTBEGIN(readability-identifier-naming): nanoflann's names
  using DistanceType = double;
  using IndexType = std::uint32_t;
  [[nodiscard]] double worstDist() const { return worst_; }
  bool addPoint(double total, std::uint32_t member) {
    tighten(visit_(members_[member], total));
    return true;
  }
  [[nodiscard]] bool full() const { return true; }
  void sort() const {}
  // NOLINTEND(readability-identifier-naming)

  void enter(const int* members) { members_ = members; }

 private:
  // nanoflann's test is strict and its pruning rounds, so the bound is nudged up to keep ties.
  void tighten(double bound) { worst_ = bound * (1 + 1e-12) + std::numeric_limits<double>::min(); }

  Callback<double(int, double)> visit_;
  const int* members_ = nullptr;
  double worst_ = 0;
};

/// A tree of any dimension, so that the forest is compiled once for all.
class AnyTree {
 public:
  virtual ~AnyTree() = default;
  virtual void search(const double* query, KdVisitor& visitor) const = 0;
};

/// A kd-tree on the `members` of `points`, which have `Dims` coordinates each. It borrows both.
template <int Dims, class Norm>
class KdTree final : public AnyTree {
 public:
  KdTree(const double* points, Span<const int> members)
      : points_(points),
        members_(members),
        tree_(Dims, *this, nanoflann::KDTreeSingleIndexAdaptorParams(32)) {}

  static std::unique_ptr<AnyTree> plant(const double* points, Span<const int> members) {
    return std::make_unique<KdTree>(points, members);
  }

  /// From point i to `others`, summed as the searches sum.
  static void distances(const double* points, Index i, Span<const int> others, double* out) {
    for (const Index j : others) {
      *out++ = Norm::length(sum_of_terms<Norm, Dims>(points + i * Dims, points + j * Dims));
    }
  }

  void search(const double* query, KdVisitor& visitor) const override {
    visitor.enter(members_.data());
    tree_.findNeighbors(visitor, query, {});
  }

  // What nanoflann asks of its data.
  [[nodiscard]] std::size_t kdtree_get_point_count() const {
    return static_cast<std::size_t>(members_.size());
  }
  [[nodiscard]] double kdtree_get_pt(std::size_t i, std::size_t j) const {
    return points_[std::size_t{Dims} * members_.data()[i] + j];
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
    explicit Metric(const KdTree& owner) : points(owner.points_), members(owner.members_.data()) {}
    double evalMetric(const double* a, std::uint32_t b, std::size_t /*size*/,
                      double /*worst*/ = 0) const {
      return sum_of_terms<Norm, Dims>(a, points + Index{Dims} * members[b]);
    }
    [[nodiscard]] double accum_dist(double a, double b, std::size_t /*axis*/) const {
      return Norm::term(a - b);
    }
    const double* points;
    const int* members;
  };
  // NOLINTEND(readability-identifier-naming)

  const double* points_;
  Span<const int> members_;
  nanoflann::KDTreeSingleIndexAdaptor<Metric, KdTree, Dims, std::uint32_t> tree_;
};

}  // namespace spectral::detail
