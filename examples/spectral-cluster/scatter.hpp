#pragma once

// Lays a result out in the plane.

#include <Eigen/Core>
#include <cmath>
#include <numbers>
#include <spectral/spectral.hpp>

#include "outcome.hpp"
#include "support/draw/charts.hpp"

namespace examples {

/// Two eigenvectors would draw most of k clusters on top of one another. Instead, each cluster's
/// mean direction is sent to its own place on a circle, and rows in doubt fall in between.
template <class Scalar>
Scatter scatter_of_embedding(const spectral::Result<Scalar>& result) {
  const auto& rows = result.embedding;
  if (result.clusters <= 2 || rows.cols() == 1) {
    Eigen::MatrixX2d by_row(rows.rows(), 2);
    by_row.col(0).setLinSpaced(1, static_cast<double>(rows.rows()));
    by_row.col(1) = rows.rightCols(1).template cast<double>();
    return {points_of(by_row), "Embedding", "row", "last coordinate"};
  }

  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(rows.cols(), result.clusters);
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    sums.col(result.labels[i]) += rows.row(i).transpose().template cast<double>();
  }
  Eigen::Matrix2Xd projection = Eigen::Matrix2Xd::Zero(2, rows.cols());
  for (int cluster = 0; cluster < result.clusters; ++cluster) {
    const double angle = 2 * std::numbers::pi * cluster / result.clusters;
    if (sums.col(cluster).norm() == 0) continue;
    const double length = sums.col(cluster).norm() / result.report.sizes[cluster];
    projection += Eigen::Vector2d(std::sin(angle), std::cos(angle)) *
                  sums.col(cluster).normalized().transpose() / length;
  }
  return {points_of(rows.lazyProduct(projection.transpose().cast<Scalar>())),
          "Embedding, with each cluster's direction set on a circle"};
}

template <class Matrix>
Scatter scatter_of_plane(const Matrix& points, const std::vector<std::string>& names) {
  const bool named = !names.empty() && !names[0].empty();
  return {points_of(points), "Clusters", named ? names[0] : "x", named ? names[1] : "y"};
}

}  // namespace examples
