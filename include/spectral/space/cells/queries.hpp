#pragma once

// Searches of the cells for any points. The codes rule most pairs out, and the rest are measured.

#include "spectral/space/cells/candidates.hpp"
#include "spectral/space/cells/cells.hpp"
#include "spectral/space/space.hpp"

namespace spectral::detail {

/// `bound(q)` is the squared distance that query q still cares about, and may shrink.
/// `visit(q, j, squared distance)` is called for at least each point j within it.
struct NearVisitor {
  Callback<double(Index)> bound;
  Callback<void(Index, int, double)> visit;
  int count;  ///< The visits after which a bound shrinks; 0 if it never does.
  /// Whether to go by estimates, and so miss a few points near the bound. The bounds that bytes
  /// give are loose enough to let a whole cluster through.
  bool rough = false;
};

/// Visits one cell for the queries `nearby`. The `promising` nearest by their codes go first.
inline void visit_cell(const Cells& cells, Index cell, Addresses queries, Span<const int> nearby,
                       int promising, const NearVisitor& visitor) {
  const Scaler& scaler = cells.scaler();
  Codes codes(1, scaler.dimensions(), cells.precision());
  Tile tile(cells.codes(cell), scaler.dimensions(), cells.precision(), !visitor.rough);
  Candidates best(promising > 0 ? panel_size : 0, promising);
  std::array<Address, panel_size> rows;
  std::array<float, panel_size> bounds{};
  for (Index first = 0; first < nearby.size(); first += panel_size) {
    const Index size = std::min(panel_size, nearby.size() - first);
    for (Index r = 0; r < size; ++r) {
      rows.data()[r] = queries[nearby[first + r]];
      bounds.data()[r] = scaler.to_bound(visitor.bound(nearby[first + r]));
    }
    const auto visit = [&](Index r, Index column) {
      const Index place = cells.start(cell) + column;
      visitor.visit(nearby[first + r], cells.point_at(place),
                    squared_distance(rows.data()[r], cells.address_at(place), scaler.dimensions()));
      bounds.data()[r] = scaler.to_bound(visitor.bound(nearby[first + r]));
    };
    tile.face(codes.write(0, {rows.data(), size}, cells.center(cell), scaler));
    tile.multiply(0);
    const Span<const Tile::Hit> hits = tile.hits(bounds.data(), nullptr);
    for (const Tile::Hit& hit : hits.slice(0, std::min(hits.size(), cells.size(cell)))) {
      cells.address_at(cells.start(cell) + hit.column)
          .fetch(std::min<Index>(scaler.dimensions(), 32));
    }
    if (promising > 0) {
      for (Index r = 0; r < size; ++r) best.clear(r);
      best.offer(hits, 0, panel_size);  // numbers the columns after the rows
      for (Index r = 0; r < size; ++r) {
        best.flush(r);
        for (const Candidates::Entry entry : best[r]) {
          if (entry == Candidates::vacant || Candidates::value_of(entry) > bounds.data()[r]) break;
          visit(r, Candidates::place_of(entry) - panel_size);
        }
      }
    }
    for (const Tile::Hit& hit : hits) {
      if (hit.value > bounds.data()[hit.row]) continue;
      const Candidates::Entry entry = Candidates::entry_of(hit.value, panel_size + hit.column);
      if (promising == 0 || entry > *(best[hit.row].end() - 1)) visit(hit.row, hit.column);
    }
  }
}

/// Visits the `probes` cells nearest to each query.
inline void visit_near(const Cells& cells, Addresses queries, Index probes,
                       const NearVisitor& visitor, Run& run) {
  if (queries.empty()) return;
  const Block<float> apart = cells.center_bounds(queries);
  Array<double> order(cells.count());
  Array<double> reach(queries.size());
  Array<Index> home(queries.size());
  Array<float> horizon(queries.size(), Scaler::beyond);
  for (Index q = 0; q < queries.size(); ++q) {
    reach[q] = std::sqrt(visitor.bound(q));
    const float* row = &apart(q, 0);
    home[q] = std::min_element(row, row + cells.count()) - row;
    if (probes >= cells.count()) continue;
    std::copy_n(row, cells.count(), order.begin());
    horizon[q] = static_cast<float>(value_at_rank(order, probes - 1));
  }
  // Each query's nearest cell goes first, to give it a tight bound for the others.
  Array<int> nearby;
  for (const bool at_home : {true, false}) {
    for (Index cell = 0; cell < cells.count(); ++cell) {
      nearby.clear();
      for (int q = 0; q < queries.size(); ++q) {
        if ((home[q] == cell) != at_home) continue;
        if (apart(q, cell) > horizon[q] && reach[q] < unlimited) continue;
        const double needed = cells.radius(cell) + reach[q];
        if (apart(q, cell) <= cells.scaler().to_bound(needed * needed)) nearby.push_back(q);
      }
      if (!nearby.empty())
        visit_cell(cells, cell, queries, nearby, at_home ? visitor.count : 0, visitor);
      for (const int q : nearby) reach[q] = std::sqrt(visitor.bound(q));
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
  bool rough = false;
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
    visit_near(cells, question.queries.slice(begin, end), question.probes,
               {bound, visit, question.count, question.rough}, run);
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
