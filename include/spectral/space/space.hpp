#pragma once

#include "spectral/space/neighbor_table.hpp"

namespace spectral::detail {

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

  /// The distance from point i to each of `others`. It is symmetric to the last bit.
  virtual void distances(int i, Span<const int> others, double* out) const = 0;

  [[nodiscard]] double distance(int i, int j) const {
    double result = 0;
    distances(i, {&j, 1}, &result);
    return result;
  }

  /// The `count` nearest other points of every point.
  virtual NeighborTable nearest(int count, Run& run) const {
    const Array<int> all = sequence(size());
    return scan(all, all, count, unlimited, true, run);
  }

  /// For each query, exactly its `count` nearest targets within `limit`, itself not excluded.
  virtual NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                                      double limit, Run& run) const {
    return scan(targets, queries, count, limit, false, run);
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
  /// Brute force. `measure(q, targets, out)` gives the distances from query q.
  NeighborTable scan(Span<const int> targets, Index queries, int count, double limit,
                     bool skip_own_number, Callback<void(Index, Span<const int>, double*)> measure,
                     Run& run) const {
    NeighborTable table(queries, count, run);
    constexpr Index batch = 256;
    run.parallel_for(queries, targets.size() > 64 * batch ? 1 : 16,
                     Until{skip_own_number ? 1.0 : 0.0}, [&](Index begin, Index end) {
      Array<Nearest> lists;
      for (Index q = begin; q < end; ++q) lists.push_back({table, q, rows_.data(), limit});
      Array<double> lengths(batch);
      for (Index first = 0; first < targets.size(); first += batch) {
        const Span<const int> some = targets.slice(first, std::min(targets.size(), first + batch));
        for (Index q = begin; q < end; ++q) {
          measure(q, some, lengths.data());
          Nearest& list = lists[q - begin];
          for (Index t = 0; t < some.size(); ++t) {
            if (lengths[t] <= list.bound() && !(skip_own_number && some[t] == q)) {
              list.offer(some[t], lengths[t]);
            }
          }
        }
        run.advance();
      }
    });
    return table;
  }

 private:
  NeighborTable scan(Span<const int> targets, Span<const int> queries, int count, double limit,
                     bool skip_own_number, Run& run) const {
    return scan(
        targets, queries.size(), count, limit, skip_own_number,
        [&](Index q, Span<const int> some, double* out) { distances(queries[q], some, out); }, run);
  }

  Array<int> rows_;
};

}  // namespace spectral::detail
