#pragma once

#include <algorithm>

#include "spectral/eigen/block.hpp"
#include "spectral/eigen/goal.hpp"

namespace spectral::detail {

/// Measures the residuals of a method that works on the symmetric form. Dividing by the root of a
/// tiny mass has blown up its rounding errors, so such vertices first follow their neighbours.
inline void polish(const Operator& op, Modes& modes, Index wanted, Run& run) {
  constexpr double light_share = 1e-12;  // of the mean: the root of it costs six digits
  constexpr double clearance = 1.01;     // of a diagonal above the value, or sweeps cannot converge
  constexpr int sweeps = 20;             // the longest chain of light vertices that is put right
  constexpr double rounding = 1e-7;      // the most that it can have moved a unit vector's entry
  RowMatrix<double>& u = modes.vectors;
  Array<std::pair<double, int>> light;
  for (int i = 0; i < op.size(); ++i) {
    if (op.share(i) < light_share / op.size()) light.push_back({-op.share(i), i});
  }
  std::sort(light.begin(), light.end());
  for (Index c = 0; c < u.cols(); ++c) {
    Array<std::pair<int, double>> followers;  // with the values that they had
    for (const auto& [unused, i] : light) {
      const bool carries_mode = op.share(i) * u(i, c) * u(i, c) > light_share;
      if (!carries_mode && op.diagonal(i) > clearance * modes.values[c])
        followers.push_back({i, u(i, c)});
    }
    for (const auto& [i, found] : followers) u(i, c) = 0;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (const auto& [i, found] : followers) {
        double sum = 0;
        op.graph().for_each_neighbor(
            i, [&, mass = op.mass(i)](int j, double weight) { sum += weight / mass * u(j, c); });
        // The sweeps may diverge, so a vertex moves no further than rounding can explain.
        const double followed = sum / (op.diagonal(i) - modes.values[c]);
        u(i, c) = std::sqrt(op.share(i)) * std::abs(followed - found) < rounding ? followed : found;
      }
    }
  }
  const Vectors<double> x(u, round_up(u.cols(), lanes));
  Vectors<double> residuals(x.rows(), x.cols());
  apply(op, x, residuals, run, [&](Index i, double* out) {
    for (Index c = 0; c < u.cols(); ++c) out[c] -= modes.values[c] * x(i, c);
  });
  if (wanted > 0) {
    modes.residual =
        std::sqrt(column_products(op, residuals, residuals, run).head(wanted).maxCoeff());
  }
}

}  // namespace spectral::detail
