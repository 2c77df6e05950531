#pragma once

// A kd-tree is built on one thread. So planes chosen on a sample first cut space into regions, and
// each region gets a tree of its own.

#include <memory>

#include "spectral/core/groups.hpp"
#include "spectral/core/random.hpp"
#include "spectral/core/run.hpp"
#include "spectral/space/tree/kd_tree.hpp"

namespace spectral::detail {

/// Halves the points again and again, into `count` regions: a power of two. Point i has the `dims`
/// coordinates from `points + i * dims` on.
inline Groups regions_of(const double* points, Index size, Index dims, Index count, Run& run) {
  // Node 1 is the root, and node v has the children 2 v and 2 v + 1.
  Array<std::pair<Index, double>> planes(count);
  Array<int> sample = Random(0).sample(size, 32 * count);
  for (Index node = 1, level = 1; node < count; ++node) {
    level *= node == 2 * level ? 2 : 1;
    const Index share = sample.size() / level;
    int* const first = &sample[(node - level) * share];
    auto& [axis, place] = planes[node];
    const auto along = [&](Index j) {
      return [=](int a, int b) { return points[a * dims + j] < points[b * dims + j]; };
    };
    double widest = -1;
    for (Index j = 0; j < dims; ++j) {
      const auto [low, high] = std::minmax_element(first, first + share, along(j));
      const double width = points[*high * dims + j] - points[*low * dims + j];
      if (width > widest) axis = j;
      widest = std::max(widest, width);
    }
    std::nth_element(first, first + share / 2, first + share, along(axis));
    place = points[first[share / 2] * dims + axis];
  }
  Array<int> region_of(size);
  run.parallel_for(size, grain_for(4), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      Index node = 1;
      while (node < count) {
        node = 2 * node + (points[i * dims + planes[node].first] < planes[node].second ? 0 : 1);
      }
      region_of[i] = static_cast<int>(node - count);
    }
  });
  return {region_of, count};
}

template <int Dims, class Norm>
class KdForest {
 public:
  using Point = KdPoint<Dims>;

  KdForest(Array<Point> points, Run& run) : points_(std::move(points)) {
    Index count = 1;
    while (count < 256 && points_.size() >= 4096 * count) count *= 2;
    regions_ = regions_of(points_[0].data(), points_.size(), Dims, count, run);
    trees_.resize(count);
    boxes_.resize(2 * count);
    run.parallel_for(count, 1, [&](Index region, Index) {
      trees_[region] = std::make_unique<Tree>(points_.data(), regions_[region]);
      Box box;
      for (const int i : regions_[region]) box.cover(points_[i], points_[i]);
      boxes_[count + region] = box;
    });
    for (Index node = 2 * count - 1; node > 1; --node) {
      boxes_[node / 2].cover(boxes_[node].low, boxes_[node].high);
    }
  }

  [[nodiscard]] Index size() const { return points_.size(); }
  [[nodiscard]] const Point& operator[](Index i) const { return points_[i]; }

  static double sum(const Point& a, const Point& b) { return sum_of_terms<Norm>(a.data(), b); }

  [[nodiscard]] Index region_count() const { return trees_.size(); }

  [[nodiscard]] int region_near(const Point& query) const {
    Index node = 1;
    while (node < region_count()) {
      node =
          2 * node + (boxes_[2 * node + 1].sum_to(query) < boxes_[2 * node].sum_to(query) ? 1 : 0);
    }
    return static_cast<int>(node - region_count());
  }

  void search(const Point& query, KdVisitor visitor) const { descend(1, query, visitor); }

 private:
  using Tree = KdTree<Dims, Norm>;

  struct Box {
    Box() {
      low.fill(1e150);  // beyond every coordinate
      high.fill(-1e150);
    }
    void cover(const Point& from, const Point& to) {
      for (std::size_t j = 0; j < Dims; ++j) {
        low[j] = std::min(low[j], from[j]);
        high[j] = std::max(high[j], to[j]);
      }
    }
    [[nodiscard]] double sum_to(const Point& query) const {
      Point nearest;
      for (std::size_t j = 0; j < Dims; ++j)
        nearest[j] = std::max(low[j], std::min(query[j], high[j]));
      return sum(query, nearest);
    }
    Point low;
    Point high;
  };

  void descend(Index node, const Point& query, KdVisitor& visitor) const {
    if (node >= trees_.size()) return trees_[node - trees_.size()]->search(query, visitor);
    const std::array sums{boxes_[2 * node].sum_to(query), boxes_[2 * node + 1].sum_to(query)};
    const Index nearer = sums[1] < sums[0] ? 1 : 0;
    for (const Index side : {nearer, 1 - nearer}) {
      if (sums.data()[side] < visitor.worstDist()) descend(2 * node + side, query, visitor);
    }
  }

  Array<Point> points_;
  Groups regions_;
  Array<std::unique_ptr<Tree>> trees_;
  Array<Box> boxes_;  // of each node's points
};

}  // namespace spectral::detail
