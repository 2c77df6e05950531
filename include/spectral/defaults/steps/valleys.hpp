#pragma once

// Whether the density of the points falls between two clusters by more than chance.

#include "spectral/clusterer/sample.hpp"
#include "spectral/core/disjoint_sets.hpp"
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

/// A labelled sample of points, which can be looked at from the side.
class Profiles {
 public:
  Profiles(const RowMatrix<double>& rows, Span<const double> weights, Span<const int> labels,
           int count)
      : rows_(rows),
        weights_(weights),
        members_(labels, count),
        means_(RowMatrix<double>::Zero(count, rows.cols())),
        sizes_(count, 0.0) {
    for (Index s = 0; s < labels.size(); ++s) {
      means_.row(labels[s]) += weights[s] * rows.row(s);
      sizes_[labels[s]] += weights[s];
    }
    for (int c = 0; c < count; ++c) means_.row(c) /= sizes_[c] > 0 ? sizes_[c] : 1;
  }

  /// Each point is left out of its own cluster's mean, or in high dimension it would make a valley.
  /// A border that was `chosen` for its gap needs more evidence, as any point could have made one.
  [[nodiscard]] Profile between(int a, int b, double depth, bool chosen = true) const {
    const Eigen::RowVectorXd axis = means_.row(b) - means_.row(a);
    const Eigen::RowVectorXd middle = (means_.row(a) + means_.row(b)) / 2;
    Array<Projection::Point> points;
    for (const int c : {a, b}) {
      for (const int s : members_[c]) {
        const double pull = members_[c].size() > 1 ? weights_[s] / sizes_[c] : 0;
        const auto offset = rows_.row(s) - middle;
        const double own = pull * offset.dot(rows_.row(s) - means_.row(c));
        points.push_back({offset.dot(axis) + (c == a ? own : -own), weights_[s], c == a});
      }
    }
    return Projection(std::move(points))
        .profile(depth,
                 chosen ? rows_.rows()
                        : tuning::few_points + std::min(members_[a].size(), members_[b].size()));
  }

  /// Calls `visit(a, b)` for the pairs of clusters that no third lies between, until it says false.
  void for_each_adjacent(Callback<bool(int, int)> visit) const {
    const int count = members_.size();
    Block<double> apart(count, count);
    for (Index at = 0; at < apart.size(); ++at)
      apart(at) = (means_.row(at / count) - means_.row(at % count)).squaredNorm();
    for (int a = 0; a < count; ++a) {
      for (int b = 0; b < a; ++b) {
        bool adjacent = true;
        for (int c = 0; c < count && adjacent; ++c)
          adjacent = apart(a, c) + apart(c, b) >= apart(a, b);
        if (adjacent && !visit(a, b)) return;
      }
    }
  }

  /// Whether the adjacent pairs that `joined` accepts connect all clusters.
  [[nodiscard]] bool connected_by(double depth, Callback<bool(const Profile&)> joined) const {
    DisjointSets sets(members_.size());
    for_each_adjacent([&](int a, int b) {
      if (sets.find(a) != sets.find(b) && joined(between(a, b, depth))) sets.unite(a, b);
      return sets.count() > 1;
    });
    return sets.count() == 1;
  }

 private:
  const RowMatrix<double>& rows_;
  Span<const double> weights_;
  Groups members_;
  Block<double> means_;
  Array<double> sizes_;
};

/// The coordinates of some points, a row each.
inline Block<double> coordinates_at(const Space& space, Span<const int> chosen) {
  Block<double> rows(chosen.size(), space.columns());
  for (Index s = 0; s < chosen.size(); ++s) space.read(chosen[s], &rows(s, 0));
  return rows;
}

inline Array<int> labels_at(Span<const int> labels, Span<const int> chosen) {
  Array<int> picked(chosen);
  for (int& item : picked) item = labels[item];
  return picked;
}

}  // namespace spectral::detail
