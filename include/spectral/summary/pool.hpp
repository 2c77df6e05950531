#pragma once

#include "spectral/core/array.hpp"

namespace spectral::detail {

/// A summary's pool is reduced to its capacity whenever it has grown to this many times as much.
inline constexpr Index pool_multiple = 3;

/// So that `int` numbers the points of a pool.
inline constexpr Index most_capacity = 500'000'000;

/// Points that each stand for some rows: their mean, their total weight, and the root of their mean
/// squared distance to it. The order is that of each one's earliest row.
template <class Scalar>
struct Pool {
  Index columns = 0;
  Array<Scalar> coordinates{};
  Array<double> weights{};
  Array<double> radii{};

  [[nodiscard]] Index size() const { return weights.size(); }
  [[nodiscard]] const Scalar* point(Index i) const { return coordinates.data() + i * columns; }
  Scalar* point(Index i) { return coordinates.data() + i * columns; }

  void reserve(Index count) {
    coordinates.reserve(count * columns);
    weights.reserve(count);
    radii.reserve(count);
  }

  /// New points are uninitialised. Throws nothing if there is room.
  void resize(Index count) {
    coordinates.resize(count * columns);
    weights.resize(count);
    radii.resize(count);
  }
};

}  // namespace spectral::detail
