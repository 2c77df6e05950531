#pragma once

#include <cmath>

#include "spectral/space/cells/cut.hpp"
#include "spectral/space/cells/tile.hpp"

namespace spectral::detail {

/// Whether comparing so many pairs takes long enough to settle for an approximate search.
inline bool is_long_search(double pairs, Index dimensions) {
  return pairs * static_cast<double>(dimensions + 32) > 3e9;
}

/// High-dimensional points cut into balls, each point coded from the centre of its own.
class Cells {
 public:
  Cells(Addresses points, Index dimensions, Run& run)
      : scaler_(points, dimensions),
        members_(sequence(points.size())),
        places_(points.size()),
        addresses_(points.size()),
        cell_of_(points.size()) {
    arrange(points, std::array<Index, 2>{0, points.size()}, usual_limit(), run);
    precision_ = enough_precision(run);
    encode(run);
  }

  /// Moves each of the same `points` to the cell given for it. The cells get new numbers.
  void regroup(Addresses points, Span<const int> cell_of_point, Run& run) {
    const Groups groups(cell_of_point, count());
    Array<Index> starts(1, 0);
    for (Index cell = 0; cell < groups.size(); ++cell) {
      std::copy(groups[cell].begin(), groups[cell].end(), members_.begin() + starts.back());
      if (!groups[cell].empty()) starts.push_back(starts.back() + groups[cell].size());
    }
    arrange(points, starts, 2 * usual_limit(), run);
    encode(run);
  }

  /// Point i becomes point `number[i]`.
  void renumber_points(Span<const int> number) {
    for (int place = 0; place < members_.size(); ++place) {
      members_[place] = number[members_[place]];
      places_[members_[place]] = place;
    }
  }

  [[nodiscard]] const Scaler& scaler() const { return scaler_; }
  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] int count() const { return static_cast<int>(starts_.size() - 1); }
  [[nodiscard]] Index dimensions() const { return scaler_.dimensions(); }
  [[nodiscard]] Index point_count() const { return members_.size(); }
  /// Points are also numbered by place: those of a cell have the places from `start(cell)` on.
  [[nodiscard]] Index start(Index cell) const { return starts_[cell]; }
  [[nodiscard]] Index size(Index cell) const { return starts_[cell + 1] - starts_[cell]; }
  [[nodiscard]] int point_at(Index place) const { return members_[place]; }
  [[nodiscard]] int place_of(Index point) const { return places_[point]; }
  [[nodiscard]] int cell_at(Index place) const { return cell_of_[place]; }
  [[nodiscard]] Address address_at(Index place) const { return addresses_[place]; }
  [[nodiscard]] Addresses addresses(Index cell) const {
    return {addresses_.data() + start(cell), size(cell)};
  }
  [[nodiscard]] Addresses centers() const { return center_addresses_; }
  [[nodiscard]] const double* center(Index cell) const { return &centers_(cell, 0); }
  /// A point amid the bulk.
  [[nodiscard]] const double* origin() const { return origin_.data(); }
  [[nodiscard]] double radius(Index cell) const { return radii_[cell]; }
  [[nodiscard]] const Codes::Block& codes(Index cell) const { return blocks_[cell]; }

  /// Where the codes of each cell start, and where the last end.
  [[nodiscard]] Array<Index> panel_starts() const {
    Array<Index> panels(1, 0);
    for (Index cell = 0; cell < count(); ++cell) {
      panels.push_back(panels.back() + divide_up(size(cell), panel_size));
    }
    return panels;
  }

  /// Lower bounds on the squared distances from each of `points` to each centre, scaled.
  [[nodiscard]] Block<float> center_bounds(Addresses points) const {
    Block<float> bounds(points.size(), count());
    Codes codes(divide_up(points.size(), panel_size), dimensions(), Precision::shorts);
    Tile tile(center_block_, dimensions(), Precision::shorts, true);
    tile.face(codes.write(0, points, origin_.data(), scaler_));
    const Array<float> any(points.size(), Scaler::beyond);
    Array<float> scratch(dimensions());
    for (Index first = 0; first < points.size(); first += panel_size) {
      tile.multiply(first);
      for (const Tile::Hit& hit : tile.hits(any.data(), nullptr)) {
        const Index p = first + hit.row;
        float& bound = bounds(p, hit.column) = hit.value;
        if (bound > 16 * tile.doubt(p, hit.column)) continue;
        // Seen from a distant origin, near points blur.
        scaler_.shift(points.slice(p, p + 1), center(hit.column), scratch.data(), 0, &bound);
        bound /= margin;
      }
    }
    return bounds;
  }

 private:
  static constexpr float margin = 1.001F;  // over the rounding of a squared norm in float
  static constexpr Index most_for_small_bytes = 2048;  // more dimensions get too few digits each

  // Cells grow with the root of the point count, so a table of all pairs of them is linear in it.
  [[nodiscard]] Index usual_limit() const {
    return std::max<Index>(256, std::lround(std::sqrt(point_count()) / 2));
  }

  void arrange(Addresses points, Span<const Index> starts, Index largest, Run& run) {
    starts_ = cut_into_cells(points, members_, starts, scaler_, largest, run);
    run.parallel_for(count(), 32, [&](Index begin, Index end) {
      for (Index cell = begin; cell < end; ++cell) {
        for (Index place = start(cell); place < start(cell + 1); ++place) {
          addresses_[place] = points[members_[place]];
          places_[members_[place]] = static_cast<int>(place);
          cell_of_[place] = static_cast<int>(cell);
        }
      }
    });
  }

  // Bytes are too coarse to prove a list exact, or to rank neighbours that are much nearer than
  // their cell is wide. In low dimension they save nothing.
  [[nodiscard]] Precision enough_precision(const Run& run) const {
    const auto n = static_cast<double>(point_count());
    const bool small = dot_kernels(Precision::bytes).empty();
    const Precision bytes = small ? Precision::small_bytes : Precision::bytes;
    if (run.options().search == Search::exact || dimensions() < 48 || n < 4096 ||
        !is_long_search(n * n / 2, dimensions()) || dot_kernels(bytes).empty() ||
        (small && dimensions() > most_for_small_bytes)) {
      return Precision::shorts;
    }
    int crowded = 0;
    for (const int place : Random(run.options().seed).sample(point_count(), 32)) {
      Array<double> squares(size(cell_at(place)));
      squared_distances(addresses_[place], addresses(cell_at(place)), dimensions(), squares.data());
      if (squares.size() <= 8) continue;
      crowded +=
          32 * value_at_rank(squares, 8) < value_at_rank(squares, squares.size() * 7 / 8) ? 1 : 0;
    }
    return crowded <= 2 ? bytes : Precision::shorts;
  }

  void encode(Run& run) {
    const Array<Index> panels = panel_starts();
    codes_ = {};
    run.require_memory(static_cast<double>(Index{sizeof(CodeLine)} * panels.back() *
                                           Codes::lines_for(dimensions(), precision_)),
                       "a rounded copy of the points", "pass fewer of them");
    codes_ = Codes(panels.back(), dimensions(), precision_);
    blocks_.resize(count());
    radii_.resize(count());
    center_addresses_.resize(count());
    centers_.resize(count(), dimensions());
    run.parallel_for(count(), 1, [&](Index cell, Index) {
      scaler_.write_mean(addresses(cell), &centers_(cell, 0));
      center_addresses_[cell] = center(cell);
      blocks_[cell] = codes_.write(panels[cell], addresses(cell), center(cell), scaler_);
      const float farthest = *std::max_element(codes(cell).norms, codes(cell).norms + size(cell));
      radii_[cell] = std::sqrt(scaler_.from_bound(farthest * margin + Codes::negligible));
    });
    origin_ = scaler_.middle(addresses_);
    center_codes_ = Codes(divide_up(count(), panel_size), dimensions(), Precision::shorts);
    center_block_ = center_codes_.write(0, centers(), origin_.data(), scaler_);
  }

  Scaler scaler_;
  Precision precision_;
  Array<int> members_;
  Array<int> places_;
  Array<Address> addresses_;
  Array<int> cell_of_;
  Array<Index> starts_;
  Block<double> centers_;
  Array<Address> center_addresses_;
  Array<double> radii_;
  Codes codes_;
  Array<Codes::Block> blocks_;
  Array<double> origin_;
  Codes center_codes_;
  Codes::Block center_block_;
};

}  // namespace spectral::detail
