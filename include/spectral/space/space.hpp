#pragma once

#include <variant>

#include "spectral/core/groups.hpp"
#include "spectral/space/neighbor_table.hpp"
#include "spectral/space/points.hpp"
#include "spectral/space/sparse/rows.hpp"

namespace spectral::detail {

inline bool is_distance(double value) { return is_finite(value) && value >= 0; }

/// Rows as a space holds them, if it holds any.
using Coordinates =
    std::variant<std::monostate, Dense<float>, Dense<double>, Sparse<float>, Sparse<double>>;

/// The effort of a search that looks everywhere.
inline constexpr Index full_effort = std::numeric_limits<Index>::max();

/// Points that can be asked for their distances, a batch at a time. Only `distances` must be
/// given: the searches default to brute force on it.
class Space {
 public:
  using Found = Callback<void(int, Span<const int>, Span<const double>)>;

  /// `rows` gives the caller's row for each point, which breaks ties.
  explicit Space(Array<int> rows) : rows_(std::move(rows)) {}
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  virtual ~Space() = default;

  [[nodiscard]] int size() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] const Array<int>& rows() const { return rows_; }

  /// False when only the nearest neighbours are known.
  [[nodiscard]] virtual bool measurable() const { return true; }
  [[nodiscard]] virtual int most_neighbors() const { return size() - 1; }

  /// The distance of two points that have nothing in common, as two documents that share no term.
  /// Such points only fill up each other's lists, and an edge between them means nothing.
  [[nodiscard]] virtual double unrelated() const { return unlimited; }

  /// How many coordinates a point has, if means of points make sense; otherwise 0.
  [[nodiscard]] virtual Index columns() const { return 0; }
  /// Whether the coordinates are the caller's own columns, and dense.
  [[nodiscard]] virtual bool has_units() const { return false; }
  /// If so, `read` costs far more than the three calls after it.
  [[nodiscard]] virtual bool is_sparse() const { return false; }
  /// Writes the coordinates of point i, in a unit in which their squares do not overflow.
  virtual void read(int /*i*/, double* /*out*/) const {}
  /// Adds `weight` times those coordinates to `sum`.
  virtual void add(int /*i*/, double /*weight*/, double* /*sum*/) const {}
  [[nodiscard]] virtual double squared_length(int /*i*/) const { return 0; }
  /// Writes the coordinates of some points times `right`, whose width is a multiple of `lanes`.
  virtual void multiply(Span<const int> chosen, const RowMatrix<double>& right, double* out) const {
    RowMatrix<double> left(chosen.size(), columns());
    for (Index q = 0; q < chosen.size(); ++q) read(chosen[q], &left(q, 0));
    detail::multiply(strided(left), right.data(), out, right.cols());
  }

  /// The matrix that `rows` refers to.
  [[nodiscard]] virtual Coordinates coordinates() const { return {}; }

  /// The `count` nearest points within `limit` for each of the rows `chosen` of `queries`, which
  /// are of the kind of `coordinates`. Unless `exact`, the search takes the `effort` of `nearest`.
  virtual NeighborTable nearest_to(const Coordinates& /*queries*/, Span<const int> /*chosen*/,
                                   int /*count*/, double /*limit*/, bool /*exact*/,
                                   Run& /*run*/) const {
    fail("these points have no coordinates to compare new points with");
  }

  /// How hard an approximate search looks, in the method's own unit. `nearest` finds out what is
  /// enough during the fit, and a saved model restores it.
  [[nodiscard]] Index effort() const { return effort_; }
  void set_effort(Index effort) const { effort_ = effort; }

  /// The same kind of space on some of its rows, in their order. Every measurable source has one.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the overrides keep the rows
  virtual std::shared_ptr<const Space> subspace(Array<int> /*rows*/, Run& /*run*/) const {
    return nullptr;
  }

  /// The distance from point i to each of `others`. It is symmetric to the last bit.
  virtual void distances(int i, Span<const int> others, double* out) const = 0;

  [[nodiscard]] double distance(int i, int j) const {
    double result = 0;
    distances(i, {&j, 1}, &result);
    return result;
  }

  /// The `count` nearest other points of every point.
  virtual NeighborTable nearest(int count, Run& run) const {
    NeighborTable table(size(), count, run);
    const Array<int> all = sequence(size());
    Array<Nearest> lists;
    for (const int i : all) lists.push_back({table, i, rows_.data()});
    Array<double> bounds(size(), unlimited);
    const Index block = std::clamp(size() / 16, 64, 1024);
    const Index blocks = divide_up(size(), block);
    // Each pair is measured once. In a round each block meets one other, so no list is shared.
    for (Index round = 0; round < blocks; ++round) {
      const Until end{static_cast<double>(round + 1) / static_cast<double>(blocks)};
      run.parallel_for(size(), block, end, [&](Index begin, Index last) {
        const Index other = (blocks + round - begin / block) % blocks * block;
        Array<double> lengths(block);
        for (auto i = static_cast<int>(begin); i < last && begin <= other; ++i) {
          const Index first = std::max<Index>(other, i + 1);
          const Span<const int> some(all.data() + first,
                                     std::min(other + block, all.size()) - first);
          distances(i, some, lengths.data());
          for (Index t = 0; t < some.size(); ++t) {
            if (lengths[t] > std::max(bounds[i], bounds[first + t])) continue;
            for (const auto& [own, j] : {std::pair(i, some[t]), std::pair(some[t], i)}) {
              if (lengths[t] > bounds[own]) continue;
              lists[own].offer(j, lengths[t]);
              bounds[own] = lists[own].bound();
            }
          }
          run.advance();
        }
      });
    }
    return table;
  }

  /// For each query, exactly its `count` nearest targets within `limit`, itself not excluded.
  virtual NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                                      double limit, Run& run) const {
    return scan(
        targets, queries.size(), count, limit,
        [&](Index q, Span<const int> some, double* out) { distances(queries[q], some, out); }, run);
  }

  /// Calls `found(i, neighbors, distances)` for each query i in turn, with all other points within
  /// `radius`.
  virtual void within(double radius, Span<const int> queries, Found found, Run& run) const {
    const Array<int> all = sequence(size());
    Array<int> neighbors(size());
    Array<double> lengths(size());
    for (const int i : queries) {
      run.advance();
      distances(i, all, lengths.data());
      Index kept = 0;
      for (int j = 0; j < size(); ++j) {
        if (j == i || lengths[j] > radius) continue;
        neighbors[kept] = j;
        lengths[kept++] = lengths[j];
      }
      found(i, {neighbors.data(), kept}, {lengths.data(), kept});
    }
  }

 protected:
  /// For a constructor, which gives the same rows in another order.
  void reorder(Array<int> rows) { rows_ = std::move(rows); }

  [[nodiscard]] Array<int> rows_at(Span<const int> chosen) const {
    Array<int> found(chosen);
    for (int& item : found) item = rows_[item];
    return found;
  }

  /// `nearest_among` for a space whose index pays for itself over many queries.
  NeighborTable search_subset(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const {
    if (queries.size() <= 32) return Space::nearest_among(targets, queries, count, limit, run);
    NeighborTable table =
        subspace(rows_at(targets), run)
            ->nearest_to(coordinates(), rows_at(queries), count, limit, true, run);
    for (Index q = 0; q < queries.size(); ++q) {
      for (int& neighbor : table.neighbors(q)) neighbor = neighbor < 0 ? -1 : targets[neighbor];
    }
    return table;
  }

  /// Brute force. `measure(q, targets, out)` gives the distances from query q.
  NeighborTable scan(Span<const int> targets, Index queries, int count, double limit,
                     Callback<void(Index, Span<const int>, double*)> measure, Run& run) const {
    NeighborTable table(queries, count, run);
    constexpr Index batch = 256;
    run.parallel_for(queries, targets.size() > 64 * batch ? 1 : 16, [&](Index begin, Index end) {
      Array<Nearest> lists;
      for (Index q = begin; q < end; ++q) lists.push_back({table, q, rows_.data(), limit});
      Array<double> lengths(batch);
      for (Index first = 0; first < targets.size(); first += batch) {
        const Span<const int> some = targets.slice(first, std::min(targets.size(), first + batch));
        for (Index q = begin; q < end; ++q) {
          measure(q, some, lengths.data());
          Nearest& list = lists[q - begin];
          for (Index t = 0; t < some.size(); ++t) {
            if (lengths[t] <= list.bound()) list.offer(some[t], lengths[t]);
          }
        }
        run.advance();
      }
    });
    return table;
  }

 private:
  Array<int> rows_;
  mutable Index effort_ = full_effort;
};

}  // namespace spectral::detail
