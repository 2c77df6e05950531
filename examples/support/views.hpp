#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <vector>

#include "support/network.hpp"
#include "support/table.hpp"

namespace examples {

/// The table as an Eigen matrix, with no copy.
template <class Scalar>
auto view(const Table<Scalar>& table) {
  using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Eigen::Map<const Matrix>(table.values.data(), static_cast<Eigen::Index>(table.rows),
                                  static_cast<Eigen::Index>(table.columns));
}

/// The weight matrix of a network. The weights of repeated links add up.
inline Eigen::SparseMatrix<double> weight_matrix(const Network& network) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(network.links.size() * 2);
  for (const auto& [from, to, weight] : network.links) {
    entries.emplace_back(from, to, weight);
    if (!network.directed && from != to) entries.emplace_back(to, from, weight);
  }
  Eigen::SparseMatrix<double> matrix(network.vertices, network.vertices);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

}  // namespace examples
