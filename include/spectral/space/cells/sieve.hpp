#pragma once

// Most pairs of a long search are far apart, and a few principal coordinates, the head of a point,
// show that. The other coordinates, its tail, add about the same to any pair of near points.

#include <optional>

#include "spectral/space/cells/axes.hpp"
#include "spectral/space/cells/cells.hpp"
#include "spectral/space/neighbor_table.hpp"

namespace spectral::detail {

/// Short codes whose distances are below the true ones for nearly all neighbours.
class Sieve {
 public:
  /// The narrowest sieve that lets few other pairs through, if there is one. `truth` has the
  /// neighbours of the points `sample`.
  static std::optional<Sieve> fitted(const Cells& cells, Span<const int> sample,
                                     const NeighborTable& truth, Run& run) {
    const Index widest = std::min(most_width, cells.dimensions() / 2) / width_step * width_step;
    if (widest == 0) return std::nullopt;
    const auto drawn = [&](Index stream) {
      Array<Address> points;
      for (const int place :
           Random(run.options().seed, stream).sample(cells.point_count(), trained))
        points.push_back(cells.address_at(place));
      return points;
    };
    const Block<float> axes = principal_axes(Parts(cells, drawn(2)).rows, widest, run);

    // Each sampled point, then some neighbours of each, then strangers.
    Array<Address> points;
    const auto add = [&](int point) { points.push_back(cells.address_at(cells.place_of(point))); };
    for (const int point : sample) add(point);
    for (Index s = 0; s < sample.size(); ++s) {
      for (Index t = 0; t < tried; ++t) add(truth.neighbors(s)[t * truth.count() / tried]);
    }
    for (const Address stranger : drawn(3)) points.push_back(stranger);
    const Parts whole(cells, points);
    const Block<float> heads = product(strided(whole.rows), strided(axes), run);
    for (Index width = width_step; width <= widest; width += width_step) {
      const Parts split(Block<float>(heads.leftCols(width)), whole.tails);
      const Weighting weighting = fitted_weighting(split, truth, cells.scaler());
      const double passing = share_passing(split, weighting, truth, cells.scaler());
      if (passing * static_cast<double>(cells.point_count()) <= most_passing * truth.count())
        return Sieve(cells, axes.leftCols(width), weighting, run);
    }
    return std::nullopt;
  }

  [[nodiscard]] Index dimensions() const { return width_; }
  /// All from one origin. Their norms include what the tails add.
  [[nodiscard]] const Codes::Block& codes(Index cell) const { return blocks_[cell]; }

 private:
  static constexpr Index width_step = 16;
  static constexpr Index most_width = 128;
  static constexpr Index trained = 1024;  // points, for the axes and again for strangers
  static constexpr Index tried = 16;      // neighbours of each sampled point
  // The share of the neighbours that it may hold back: a fifth of what the recall allows.
  static constexpr double lost_share = 0.01;
  // Pairs that pass, for each neighbour. Measuring more costs more than a wider head does.
  static constexpr double most_passing = 8;

  // Points from the cells' origin, scaled, with the squared length that their rows leave out.
  struct Parts {
    Parts(const Cells& cells, Addresses points)
        : rows(points.size(), cells.dimensions()), tails(points.size()) {
      cells.scaler().shift(points, cells.origin(), rows.data(), rows.cols(), tails.data());
    }
    Parts(Block<float> heads, Array<float> squares)
        : rows(std::move(heads)), tails(std::move(squares)) {
      for (Index i = 0; i < tails.size(); ++i)
        tails[i] = std::max(0.0F, tails[i] - rows.row(i).squaredNorm());
    }
    Block<float> rows;
    Array<float> tails;
  };

  // What a point adds to each of its pairs, beside the product of the heads.
  struct Weighting {
    float factor;   // of a tail
    float longest;  // a rare cluster's long tails are alike, so they count as usual ones

    [[nodiscard]] float of(const Parts& parts, Index i) const {
      return parts.rows.row(i).squaredNorm() + factor * std::min(parts.tails[i], longest);
    }
  };

  Sieve(const Cells& cells, const Block<float>& axes, Weighting weighting, Run& run)
      : width_(axes.cols()), blocks_(cells.count()) {
    const Array<Index> panels = cells.panel_starts();
    codes_ = Codes(panels.back(), width_, cells.precision());
    norms_ = Array<float>(panels.back() * panel_size, 0.0F);
    const Scaler unscaled(width_);
    const Array<double> zero(width_, 0.0);
    run.parallel_for(cells.count(), 1, [&](Index cell, Index) {
      const Parts whole(cells, cells.addresses(cell));
      const Parts split(product(strided(whole.rows), strided(axes)), whole.tails);
      Array<Address> heads;
      for (Index i = 0; i < cells.size(cell); ++i) heads.push_back(&split.rows(i, 0));
      Codes::Block& block = blocks_[cell] =
          codes_.write(panels[cell], heads, zero.data(), unscaled);
      float* norms = &norms_[panels[cell] * panel_size];
      for (Index i = 0; i < block.size; ++i) norms[i] = weighting.of(split, i);
      block.norms = norms;
    });
  }

  static float bound_of(const NeighborTable& truth, Index s, const Scaler& scaler) {
    const double last = truth.distances(s)[truth.count() - 1];
    return scaler.to_bound(last * last);
  }

  // The tails count as much as they can without holding back more than `lost_share`.
  static Weighting fitted_weighting(const Parts& parts, const NeighborTable& truth,
                                    const Scaler& scaler) {
    Array<double> values;
    for (const float tail : parts.tails) values.push_back(tail);
    const auto longest = static_cast<float>(value_at_rank(values, values.size() * 9 / 10));
    values.clear();
    for (Index s = 0, j = truth.size(); s < truth.size(); ++s) {
      for (Index t = 0; t < tried; ++t, ++j) {
        const double room =
            bound_of(truth, s, scaler) - (parts.rows.row(s) - parts.rows.row(j)).squaredNorm();
        values.push_back(room / (std::min(parts.tails[s], longest) +
                                 std::min(parts.tails[j], longest) + Codes::negligible));
      }
    }
    const auto lost = static_cast<Index>(lost_share * static_cast<double>(values.size()));
    return {static_cast<float>(std::clamp(value_at_rank(values, lost), 0.0, 1.0)), longest};
  }

  static double share_passing(const Parts& parts, Weighting weighting, const NeighborTable& truth,
                              const Scaler& scaler) {
    const Index first = truth.size() * (tried + 1);
    const Block<float> dots = product(rows_of(parts.rows, first, parts.rows.rows()),
                                      rows_of(parts.rows, 0, truth.size()).transposed());
    Array<float> room(truth.size());
    for (Index s = 0; s < room.size(); ++s)
      room[s] = bound_of(truth, s, scaler) - weighting.of(parts, s);
    Index passing = 0;
    for (Index j = 0; j < dots.rows(); ++j) {
      const float own = weighting.of(parts, first + j);
      for (Index s = 0; s < room.size(); ++s) passing += own - 2 * dots(j, s) <= room[s] ? 1 : 0;
    }
    return static_cast<double>(passing) / static_cast<double>(dots.size());
  }

  Index width_;
  Codes codes_;
  Array<float> norms_;
  Array<Codes::Block> blocks_;
};

}  // namespace spectral::detail
