#pragma once

// A kd-tree is built on one thread. So planes chosen on a sample first cut space into regions, and
// each region gets a tree of its own.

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

template <class Norm>
class KdForest {
 public:
  using Plant = std::unique_ptr<AnyTree> (*)(const double*, Span<const int>);

  /// `points` has `dims` coordinates for each, and `plant` makes a tree of that dimension.
  KdForest(Array<double> points, Index dims, Plant plant, Run& run)
      : points_(std::move(points)), dims_(dims) {
    Index count = 1;
    while (count < 256 && size() >= 4096 * count) count *= 2;
    regions_ = regions_of(points_.data(), size(), dims, count, run);
    trees_ = Array<std::unique_ptr<AnyTree>>(count);
    boxes_ = Array<Box>(2 * count);
    run.parallel_for(count, 1, [&](Index region, Index) {
      trees_[region] = plant(points_.data(), regions_[region]);
      Box box;
      for (const int i : regions_[region]) cover(box, (*this)[i], (*this)[i]);
      boxes_[count + region] = box;
    });
    for (Index node = 2 * count - 1; node > 1; --node) {
      cover(boxes_[node / 2], boxes_[node].low.data(), boxes_[node].high.data());
    }
  }

  [[nodiscard]] Index size() const { return points_.size() / dims_; }
  [[nodiscard]] const double* operator[](Index i) const { return &points_[i * dims_]; }
  [[nodiscard]] Index region_count() const { return trees_.size(); }

  [[nodiscard]] int region_near(const double* query) const {
    Index node = 1;
    while (node < region_count()) {
      node = 2 * node + (sum_to(2 * node + 1, query) < sum_to(2 * node, query) ? 1 : 0);
    }
    return static_cast<int>(node - region_count());
  }

  void search(const double* query, KdVisitor visitor) const { descend(1, query, visitor); }

 private:
  struct Box {
    Box() {
      low.fill(1e150);  // beyond every coordinate
      high.fill(-1e150);
    }
    KdPoint low;
    KdPoint high;
  };

  void cover(Box& box, const double* from, const double* to) const {
    for (Index j = 0; j < dims_; ++j) {
      box.low.data()[j] = std::min(box.low.data()[j], from[j]);
      box.high.data()[j] = std::max(box.high.data()[j], to[j]);
    }
  }

  [[nodiscard]] double sum_to(Index node, const double* query) const {
    const Box& box = boxes_[node];
    double total = 0;
    for (Index j = 0; j < dims_; ++j) {
      const double nearest = std::max(box.low.data()[j], std::min(query[j], box.high.data()[j]));
      total += Norm::term(query[j] - nearest);
    }
    return total;
  }

  [[gnu::noinline]] void descend(Index node, const double* query, KdVisitor& visitor) const {
    if (node >= trees_.size()) return trees_[node - trees_.size()]->search(query, visitor);
    const std::array sums{sum_to(2 * node, query), sum_to(2 * node + 1, query)};
    const Index nearer = sums[1] < sums[0] ? 1 : 0;
    for (const Index side : {nearer, 1 - nearer}) {
      if (sums.data()[side] < visitor.worstDist()) descend(2 * node + side, query, visitor);
    }
  }

  Array<double> points_;
  Index dims_;
  Groups regions_;
  Array<std::unique_ptr<AnyTree>> trees_;
  Array<Box> boxes_;  // of each node's points
};

}  // namespace spectral::detail
