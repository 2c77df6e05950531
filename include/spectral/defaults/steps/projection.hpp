#pragma once

// Whether the density of points on a line falls between two clusters by more than chance.

#include <cmath>
#include <tuple>

#include "spectral/core/array.hpp"
#include "spectral/defaults/tuning.hpp"

namespace spectral::detail {

/// What two clusters look like from the side, along the line through their means.
struct Profile {
  /// Whether the density falls at their border, to less than a given share of that in the thinner
  /// one's densest half. No convex, log-concave body has a valley, however it is stretched.
  bool valley = false;
  /// The share of the smaller that lies on the wrong side of the border.
  double overlap = 0;

  [[nodiscard]] bool side_by_side() const { return overlap <= tuning::side_overlap; }
};

/// Weighted points on a line, of which the first `border` are one cluster's.
class Projection {
 public:
  struct Point {
    double place;
    double weight;
    bool first;
    bool operator<(const Point& other) const {
      return std::tie(place, weight, first) < std::tie(other.place, other.weight, other.first);
    }
  };

  explicit Projection(Array<Point> points) : points_(std::move(points)), mass_(points_.size()) {
    std::sort(points_.begin(), points_.end());
    double sum = 0;
    for (Index i = 0; i < points_.size(); ++i) {
      mass_[i] = sum;
      sum += points_[i].weight;
      border_ += points_[i].first ? 1 : 0;
    }
  }

  /// The widest chance gap grows with the `searched` points that the border was chosen among.
  [[nodiscard]] Profile profile(double depth, Index searched) const {
    const Index n = points_.size();
    const Index smaller = std::min(border_, n - border_);
    if (smaller < 2) return {};
    const auto misplaced = std::count_if(points_.begin(), points_.begin() + border_,
                                         [](const Point& p) { return !p.first; });
    Profile found{.overlap = static_cast<double>(misplaced) / static_cast<double>(smaller)};

    const Window left = densest(0, border_);
    const Window right = densest(border_, n);
    // On a lattice every step is a gap, so a valley must be wider than those in the clusters.
    const double grain = 2 * std::max(widest_step(left), widest_step(right));
    const double needed = tuning::valley_evidence * std::log(static_cast<double>(searched));
    // A chance gap in a shallow valley does not make it deep.
    const double ruled_out = std::min(1.0, tuning::valley_margin * depth);
    for (Index steps = 1; steps < n && !found.valley; steps = std::max(steps + 1, steps * 3 / 2)) {
      for (Index before = 1; before <= steps; before += divide_up(steps, 4)) {
        const Window valley{border_ - before, border_ - before + steps};
        if (valley.first < left.last || valley.last > right.first || !(length(valley) > grain))
          continue;
        found.valley =
            found.valley || std::ranges::all_of(std::array{left, right}, [&](Window side) {
          const double ratio = density(valley) / density(side);
          const bool few = 2 * (side.last - side.first) <= tuning::few_points;
          return ratio < depth && evidence(valley, side, few ? ratio : ratio / ruled_out) > needed;
        });
      }
    }
    return found;
  }

 private:
  struct Window {
    Index first;
    Index last;  // included
  };

  [[nodiscard]] double length(Window w) const {
    return points_[w.last].place - points_[w.first].place;
  }

  [[nodiscard]] double density(Window w) const {
    const double rounding = 1e-9 * length({0, points_.size() - 1}) + 1e-150;
    const double end = std::min(points_[w.first].weight, points_[w.last].weight);
    return (mass_[w.last] - mass_[w.first + 1] + end) / (length(w) + rounding);
  }

  // The densest half of a cluster, or all of a few points.
  [[nodiscard]] Window densest(Index begin, Index end) const {
    const Index steps = std::max((end - begin) / 2, std::min<Index>(end - begin - 1, 4));
    Window best{begin, begin + steps};
    double highest = density(best);
    for (Index first = begin + 1; first + steps < end; ++first) {
      const double here = density({first, first + steps});
      if (here > highest) best = {first, first + steps};
      highest = std::max(highest, here);
    }
    return best;
  }

  [[nodiscard]] double widest_step(Window w) const {
    double widest = 0;
    for (Index i = w.first; i < w.last; ++i) widest = std::max(widest, length({i, i + 1}));
    return widest;
  }

  // The log-likelihood ratio of two Poisson rates in this ratio against equal ones.
  static double evidence(Window valley, Window side, double ratio) {
    const auto few = static_cast<double>(valley.last - valley.first);
    const auto many = static_cast<double>(side.last - side.first);
    return few * std::log(ratio) + (few + many) * std::log((few / ratio + many) / (few + many));
  }

  Array<Point> points_;
  Array<double> mass_;  // before each point
  Index border_ = 0;
};

}  // namespace spectral::detail
