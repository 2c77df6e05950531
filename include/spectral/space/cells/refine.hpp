#pragma once

// The first cuts are made with few centres, so they scatter each of many small clusters over cells
// that lie far apart. Lloyd's iteration with all centres at once brings the pieces together.

#include "spectral/space/cells/queries.hpp"

namespace spectral::detail {

/// The share of the neighbours `truth` of `sample` in the `partners` cells nearest to their own.
inline double share_nearby(const Cells& cells, Span<const int> sample, const NeighborTable& truth,
                           Index partners) {
  const auto cell_of = [&](int point) { return cells.cell_at(cells.place_of(point)); };
  Array<Address> homes;
  for (const int point : sample) homes.push_back(cells.center(cell_of(point)));
  const Block<float> apart = cells.center_bounds(homes);
  Index nearby = 0;
  for (Index s = 0; s < sample.size(); ++s) {
    const float* row = &apart(s, 0);
    for (const int neighbor : truth.neighbors(s)) {
      const auto nearer = [own = row[cell_of(neighbor)]](float other) { return other < own; };
      nearby += std::count_if(row, row + cells.count(), nearer) <= partners ? 1 : 0;
    }
  }
  return static_cast<double>(nearby) / static_cast<double>(sample.size() * truth.count());
}

/// For each point, the cell whose centre seems nearest.
inline Array<int> nearest_cells(const Cells& cells, Run& run) {
  const Scaler& scaler = cells.scaler();
  Codes codes(divide_up(cells.count(), panel_size), cells.dimensions(), cells.precision());
  const Codes::Block centers = codes.write(0, cells.centers(), cells.origin(), scaler);
  Array<double> radii(cells.count());
  for (Index cell = 0; cell < cells.count(); ++cell) radii[cell] = cells.radius(cell);
  const double remote = 6 * median_of(radii);
  Array<int> nearest(cells.point_count());
  run.parallel_for(cells.count(), 1, [&](Index cell, Index) {
    const Codes::Block& own = cells.codes(cell);
    const auto choose = [&](Index column, Index chosen) {
      nearest[cells.point_at(cells.start(cell) + column)] = static_cast<int>(chosen);
    };
    for (Index column = 0; column < own.size; ++column) choose(column, cell);
    // Far from the origin, the centres' codes are too coarse to choose by.
    if (std::sqrt(scaler.from_bound(centers.norms[cell])) + cells.radius(cell) > remote) return;
    Codes offset(1, cells.dimensions(), cells.precision());
    const Address origin = cells.origin();
    Tile tile(own, cells.dimensions(), cells.precision(), false);
    tile.face(centers, offset.write(0, {&origin, 1}, cells.center(cell), scaler));
    Array<float> best(Span<const float>(own.norms, own.size));
    for (Index first = 0; first < centers.size; first += panel_size) {
      tile.multiply(first);
      for (const Tile::Hit& hit : tile.hits(nullptr, best.data())) {
        if (hit.value < best[hit.column]) choose(hit.column, first + hit.row);
        best[hit.column] = std::min(best[hit.column], hit.value);
      }
    }
  });
  return nearest;
}

/// Refines the cells while that helps, and a join that cost as much would miss many neighbours.
inline void refine_cells(Cells& cells, const int* rows, Run& run) {
  constexpr Index usual_steps = 3;
  constexpr Index coding_cost = 600;  // of a point, in pairs of the join
  const Index partners =
      usual_steps * (cells.count() + coding_cost) * cells.count() / cells.point_count();
  const bool promising = cells.dimensions() >= 32 && 6 * partners < cells.count();
  if (run.options().search == Search::exact || !promising) return;
  const Array<int> sample = Random(run.options().seed, 1).sample(cells.point_count(), 64);
  const NeighborTable truth = exact_neighbors(cells, rows, sample, 8, run);
  Array<Address> points(cells.point_count());
  for (Index i = 0; i < points.size(); ++i) points[i] = cells.address_at(cells.place_of(i));
  for (double before = -1, share = 0;; before = share) {
    share = share_nearby(cells, sample, truth, partners);
    if (share > (before < 0 ? 0.85 : 0.95) || share < before + 0.02) return;
    cells.regroup(points, nearest_cells(cells, run), run);
  }
}

}  // namespace spectral::detail
