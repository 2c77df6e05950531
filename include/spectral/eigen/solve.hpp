#pragma once

// The eigensolver's one entry point.

#include <algorithm>
#include <cmath>

#include "spectral/core/components.hpp"
#include "spectral/eigen/eigenpairs.hpp"
#include "spectral/eigen/method_choice.hpp"

namespace spectral::detail {

/// The `count` lowest eigenpairs of (D + shift - W) u = lambda M u, with M = diag(mass) positive.
/// Without a shift each component gives an exact zero, the largest component first. `spare` asks
/// for estimates of further pairs. Those after the first `firm` may be relaxed, as `Goal` says.
inline Eigenpairs lowest_eigenpairs(const Graph& graph, const Components& components, double shift,
                                    const Eigen::VectorXd& mass, int count, int firm, int spare,
                                    Run& run) {
  // The operator is (M^-1 (D + shift - W) - offset) / unit, whose spectrum lies in [0, 2].
  const int n = graph.size();
  const double offset = shift / mass.maxCoeff();
  const bool singular = shift / mass.minCoeff() == offset;
  double unit = 0;
  for (int i = 0; i < n; ++i) {
    unit = std::max(unit, (graph.degrees()[i] + shift) / mass[i] - offset);
  }
  if (unit == 0) unit = 1;
  Array<double> scaled_mass(n);
  Array<double> potential(singular ? 0 : n);
  for (int i = 0; i < n; ++i) scaled_mass[i] = mass[i] * unit;
  for (int i = 0; i < potential.size(); ++i) potential[i] = (shift / mass[i] - offset) / unit;
  const Operator op(graph, std::move(scaled_mass), std::move(potential),
                    singular ? components.of : Array<int>(), singular ? components.count() : 0);

  const int zeros = std::min(count + spare, op.nullity());
  Modes modes;
  if (op.nullity() <= count && op.nullity() < std::min(n, count + spare)) {
    const Goal goal{count - zeros, std::max(spare, 1), run.options().tolerance,
                    std::max(firm - zeros, 0)};
    modes = MethodChoice(op, goal, run).solve();
  }
  run.report().iterations = modes.iterations;
  run.report().residual = modes.residual * unit;

  const Index total = zeros + modes.values.size();
  run.require_memory(8.0 * n * static_cast<double>(total),
                     text("storing ", total, " eigenvectors of ", n, " points"),
                     "ask for fewer clusters");
  modes.vectors.conservativeResize(n, total);
  Eigenpairs pairs{.values = Eigen::VectorXd::Constant(total, offset),
                   .vectors = std::move(modes.vectors),
                   .count = count,
                   .firm = count - modes.relaxed,
                   .nullity = op.nullity(),
                   .bound = offset + 2 * unit};
  for (Index j = 0; j < modes.values.size(); ++j) {
    pairs.values[zeros + j] += unit * std::max(0.0, modes.values[j]);
  }
  const double scale = 1 / std::sqrt(mass.sum());
  run.parallel_for(n, grain_for(total), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for (Index c = total - 1; c >= zeros; --c) {
        pairs.vectors(i, c) = scale * pairs.vectors(i, c - zeros);
      }
      std::fill_n(&pairs.vectors(i, 0), zeros, 0.0);
      if (zeros > 0 && op.component(i) < zeros) {
        pairs.vectors(i, op.component(i)) = scale / std::sqrt(op.component_share(op.component(i)));
      }
    }
  });
  return pairs;
}

}  // namespace spectral::detail
