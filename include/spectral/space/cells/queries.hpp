#pragma once

// Searches of the cells for any points. The codes rule most pairs out, and the rest are measured.

#include "spectral/space/cells/cells.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// `bound(q)` is the squared distance that query q still cares about, and may shrink.
/// `visit(q, j, squared distance)` is called for at least each point j within it.
struct NearVisitor {
  Callback<double(Index)> bound;
  Callback<void(Index, int, double)> visit;
};

inline void visit_cell(const Cells& cells, Index cell, Addresses queries, Span<const int> nearby,
                       const NearVisitor& visitor) {
  const Scaler& scaler = cells.scaler();
  Array<Address> rows(nearby.size());
  Array<float> bounds(nearby.size());
  for (Index r = 0; r < nearby.size(); ++r) {
    rows[r] = queries[nearby[r]];
    bounds[r] = scaler.to_bound(visitor.bound(nearby[r]));
  }
  Codes codes(1, scaler.dimensions(), cells.precision());
  Tile tile(cells.codes(cell), scaler.dimensions(), cells.precision(), true);
  for (Index first = 0; first < rows.size(); first += panel_size) {
    const Addresses some = Addresses(rows).slice(first, std::min(first + panel_size, rows.size()));
    tile.face(codes.write(0, some, cells.center(cell), scaler));
    tile.multiply(0);
    for (const Tile::Hit& hit : tile.hits(&bounds[first], nullptr)) {
      const Index r = first + hit.row;
      if (hit.value > bounds[r]) continue;
      const Index place = cells.start(cell) + hit.column;
      visitor.visit(nearby[r], cells.point_at(place),
                    squared_distance(rows[r], cells.address_at(place), scaler.dimensions()));
      bounds[r] = scaler.to_bound(visitor.bound(nearby[r]));
    }
  }
}

/// Visits the `probes` cells nearest to each query.
inline void visit_near(const Cells& cells, Addresses queries, Index probes,
                       const NearVisitor& visitor, Run& run) {
  if (queries.empty()) return;
  const RowMatrix<float> apart = cells.center_bounds(queries);
  Array<Index> home(queries.size());
  Array<float> horizon(queries.size(), Scaler::beyond);
  for (Index q = 0; q < queries.size(); ++q) {
    Array<float> order(Span<const float>(&apart(q, 0), apart.cols()));
    home[q] = std::min_element(order.begin(), order.end()) - order.begin();
    if (probes >= order.size()) continue;
    std::nth_element(order.begin(), order.begin() + probes - 1, order.end());
    horizon[q] = order[probes - 1];
  }
  // Each query's nearest cell goes first, to give it a tight bound for the others.
  Array<int> nearby;
  for (const bool at_home : {true, false}) {
    for (Index cell = 0; cell < cells.count(); ++cell) {
      nearby.clear();
      for (int q = 0; q < queries.size(); ++q) {
        if ((home[q] == cell) != at_home) continue;
        const double bound = visitor.bound(q);
        if (apart(q, cell) > horizon[q] && bound < unlimited) continue;
        const double needed = cells.radius(cell) + std::sqrt(bound);
        if (apart(q, cell) <= cells.scaler().to_bound(needed * needed)) nearby.push_back(q);
      }
      if (!nearby.empty()) visit_cell(cells, cell, queries, nearby, visitor);
      run.advance();
    }
  }
}

struct CellQuery {
  Addresses queries;
  Span<const int> selves;  ///< Empty, or for each query a point to leave out.
  int count = 0;
  double limit = unlimited;
  Index probes = full_effort;
};

/// Ties go to the lower of `rows`.
inline NeighborTable search_cells(const Cells& cells, const int* rows, const CellQuery& question,
                                  Run& run) {
  const Index size = question.queries.size();
  NeighborTable table(size, question.count, run);
  run.parallel_for(size, std::clamp<Index>(size / 8, 48, 1024), [&](Index begin, Index end) {
    Array<Nearest> lists;
    for (Index q = begin; q < end; ++q) {
      lists.push_back({table, q, rows, question.limit * question.limit * (1 + 1e-12)});
    }
    const auto bound = [&](Index q) { return lists[q].bound(); };
    const auto visit = [&](Index q, int j, double squared) {
      if (question.selves.empty() || question.selves[begin + q] != j) lists[q].offer(j, squared);
    };
    visit_near(cells, question.queries.slice(begin, end), question.probes, {bound, visit}, run);
    for (const Nearest& list : lists) list.take_roots();
  });
  return table;
}

/// The `count` nearest others of some of the cells' own points.
inline NeighborTable exact_neighbors(const Cells& cells, const int* rows, Span<const int> points,
                                     int count, Run& run) {
  Array<Address> addresses;
  for (const int point : points) addresses.push_back(cells.address_at(cells.place_of(point)));
  return search_cells(cells, rows, {addresses, points, count}, run);
}

}  // namespace spectral::detail
