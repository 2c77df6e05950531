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

/// The weights of repeated links add up. A mirrored link also stands for its reverse.
inline Eigen::SparseMatrix<double> sparse_matrix(int rows, int columns,
                                                 const std::vector<Link>& links,
                                                 bool mirrored = false) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(links.size() * (mirrored ? 2 : 1));
  for (const auto& [from, to, weight] : links) {
    entries.emplace_back(from, to, weight);
    if (mirrored && from != to) entries.emplace_back(to, from, weight);
  }
  Eigen::SparseMatrix<double> matrix(rows, columns);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

inline Eigen::SparseMatrix<double> weight_matrix(const Network& network) {
  return sparse_matrix(network.vertices, network.vertices, network.links, !network.directed);
}

}  // namespace examples
