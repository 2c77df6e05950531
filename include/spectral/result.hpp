#pragma once

#include <vector>

#include "spectral/core/array.hpp"
#include "spectral/core/report.hpp"

namespace spectral {

template <class Scalar>
struct Result {
  /// One for each row, from 0 to `clusters` - 1, numbered by first appearance.
  std::vector<int> labels{};
  /// The k that was asked for or chosen; less only if there are fewer distinct points.
  int clusters = 0;
  /// Ascending, the zero included. There are `clusters` of them, or more if a rule chose k. For
  /// many clusters the defaults solve for none, and there is only the zero.
  Vector<Scalar> eigenvalues{};
  /// The rows that were clustered, n x `clusters`; or only the constant vector, as above.
  RowMatrix<Scalar> embedding{};
  /// For each row, 1 - (distance to its cluster's centre) / (distance to the next centre) in the
  /// embedding: 1 at a centre, 0 on a border and for strays. Where the embedding cannot tell the
  /// clusters apart: 1 - (weight towards the next cluster) / (weight towards its own).
  std::vector<float> confidence{};
  Report report{};
};

}  // namespace spectral
