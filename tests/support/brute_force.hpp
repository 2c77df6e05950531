#pragma once

// Distances, neighbours and the spanning tree, straight from their definitions.

#include <numeric>

#include "matrix.hpp"

namespace spectral::test {

inline Matrix euclidean_distances(const Matrix& points) {
  // Dividing by a power of two is exact, and keeps the squares in range.
  const double largest = points.cwiseAbs().maxCoeff();
  const double unit = largest > 0 ? std::ldexp(1.0, std::ilogb(largest)) : 1;
  const Matrix columns = points.transpose() / unit;
  const Eigen::Index dimensions = points.cols();
  const double* const data = columns.data();
  return tabulate_pairs(points.rows(), [&](int i, int j) {
    double squares = 0;
    for (Eigen::Index c = 0; c < dimensions; ++c) {
      const double step = data[i * dimensions + c] - data[j * dimensions + c];
      squares += step * step;
    }
    return std::sqrt(squares) * unit;
  });
}

inline Matrix manhattan_distances(const Matrix& points) {
  return tabulate_pairs(points.rows(), [&](int i, int j) {
    double sum = 0;
    for (Eigen::Index c = 0; c < points.cols(); ++c) sum += std::abs(points(i, c) - points(j, c));
    return sum;
  });
}

/// The `count` nearest others of point i, nearest first. Ties go to the lower row.
inline std::vector<int> nearest_to(int i, const Matrix& distance, int count) {
  std::vector<int> others(distance.rows());
  std::iota(others.begin(), others.end(), 0);
  others.erase(others.begin() + i);
  const double* const from = &distance(0, i);
  std::partial_sort(others.begin(), others.begin() + count, others.end(),
                    [&](int a, int b) { return from[a] != from[b] ? from[a] < from[b] : a < b; });
  others.resize(count);
  return others;
}

/// 1 at (i, j) if j is among the nearest of i.
inline Matrix neighbor_marks(const Matrix& distance, int count) {
  Matrix marks = Matrix::Zero(distance.rows(), distance.rows());
  for (int i = 0; i < distance.rows(); ++i) {
    for (const int j : nearest_to(i, distance, count)) marks(i, j) = 1;
  }
  return marks;
}

/// Each point's distance to its m-th neighbour.
inline std::vector<double> neighbor_distances(const Matrix& distance, int m) {
  std::vector<double> lengths(distance.rows());
  for (int i = 0; i < distance.rows(); ++i)
    lengths[i] = distance(i, nearest_to(i, distance, m).back());
  return lengths;
}

/// The longest edge of the minimum spanning tree, by Prim's algorithm.
inline double longest_prim_edge(const Matrix& distance) {
  std::vector<double> to_tree(distance.rows(), infinity);
  std::vector<int> outside(distance.rows() - 1);
  std::iota(outside.begin(), outside.end(), 1);
  double longest = 0;
  for (int added = 0; !outside.empty();) {
    for (const int j : outside) to_tree[j] = std::min(to_tree[j], distance(j, added));
    const auto next = std::min_element(outside.begin(), outside.end(),
                                       [&](int a, int b) { return to_tree[a] < to_tree[b]; });
    added = *next;
    longest = std::max(longest, to_tree[added]);
    outside.erase(next);
  }
  return longest;
}

}  // namespace spectral::test
