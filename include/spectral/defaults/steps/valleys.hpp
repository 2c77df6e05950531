#pragma once

// Valleys in the density between the clusters of a labelled sample.

#include "spectral/clusterer/sample.hpp"
#include "spectral/core/disjoint_sets.hpp"
#include "spectral/defaults/steps/projection.hpp"

namespace spectral::detail {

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
