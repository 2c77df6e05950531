#pragma once

#include <memory>

#include "spectral/space/points.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// A space of chosen rows of a matrix. It can also search for points that are not its own.
template <class Scalar>
class PointSpace : public Space {
 public:
  PointSpace(Dense<Scalar> points, Array<int> rows)
      : Space(std::move(rows)), points_(std::move(points)) {}

  [[nodiscard]] const Dense<Scalar>& points() const { return points_; }
  [[nodiscard]] const Scalar* point(Index i) const { return points_.row(rows()[i]); }

  [[nodiscard]] Index columns() const override { return points_.cols; }
  void read(int i, double* out) const override { std::copy_n(point(i), points_.cols, out); }

  /// The `count` nearest points within `limit` for each of the rows `chosen` of `queries`.
  /// Unless `exact`, it may be as approximate as `nearest` was.
  virtual NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                               double limit, bool exact, Run& run) const = 0;

 protected:
  /// `nearest_among` for a space whose index pays for itself over many queries.
  NeighborTable search_subset(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const {
    if (queries.size() <= 32) return Space::nearest_among(targets, queries, count, limit, run);
    const std::shared_ptr<const Space> subset = subspace(rows_at(targets), run);
    NeighborTable table = dynamic_cast<const PointSpace&>(*subset).search(points_, rows_at(queries),
                                                                          count, limit, true, run);
    for (Index q = 0; q < queries.size(); ++q) {
      for (int& neighbor : table.neighbors(q)) neighbor = neighbor < 0 ? -1 : targets[neighbor];
    }
    return table;
  }

 private:
  [[nodiscard]] Array<int> rows_at(Span<const int> chosen) const {
    Array<int> found(chosen);
    for (int& item : found) item = rows()[item];
    return found;
  }

  Dense<Scalar> points_;
};

}  // namespace spectral::detail
