#pragma once

// The eigensolver's one entry point.

#include <algorithm>
#include <cmath>

#include "spectral/eigen/eigenproblem.hpp"
#include "spectral/eigen/methods.hpp"

namespace spectral::detail {

struct Extremes {
  double least = std::numeric_limits<double>::max();
  double most = std::numeric_limits<double>::lowest();

  void operator+=(const Extremes& other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
};

template <class Value>
Extremes extremes_of(Index count, const Value& value, Run& run) {
  return run.parallel_sum(count, grain_for(2), Extremes{},
                          [&](Index begin, Index end, Extremes& found) {
    for (Index i = begin; i < end; ++i) found += {value(i), value(i)};
  });
}

/// Solves the problem with the methods that `plan` tries. Without a shift each component gives an
/// exact zero, the largest component first. A template only so that it can be precompiled.
template <class = void>
Eigenpairs lowest_eigenpairs(const Eigenproblem& problem, Callback<void(Methods&)> plan) {
  const Graph& graph = problem.graph;
  const Components& components = problem.components;
  const Eigen::VectorXd& mass = problem.pencil.mass;
  const double shift = problem.pencil.shift;
  const int count = problem.count;
  const int spare = problem.spare;
  Run& run = problem.run;

  // The operator is (M^-1 (D + shift - W) - offset) / unit, whose spectrum lies in [0, 2].
  const int n = graph.size();
  const Extremes masses = extremes_of(n, [&](Index i) { return mass[i]; }, run);
  const double offset = shift / masses.most;
  const bool singular = shift / masses.least == offset;
  const double highest =
      extremes_of(n, [&](Index i) { return (graph.degrees()[i] + shift) / mass[i] - offset; }, run)
          .most;
  const double unit = highest > 0 ? highest : 1;
  Array<double> scaled_mass(n);
  Array<double> potential(singular ? 0 : n);
  Array<int> component_of(singular ? n : 0);
  run.parallel_for(n, grain_for(2), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      scaled_mass[i] = mass[i] * unit;
      if (singular) {
        component_of[i] = components.of[i];
      } else {
        potential[i] = (shift / mass[i] - offset) / unit;
      }
    }
  });
  const Operator op(graph, std::move(scaled_mass), std::move(potential), std::move(component_of),
                    singular ? components.count() : 0);

  const int zeros = std::min(count + spare, op.nullity());
  Modes modes;
  if (op.nullity() <= count && op.nullity() < std::min(n, count + spare)) {
    const Goal goal{count - zeros, std::max(spare, 1), problem.tolerance,
                    std::max(problem.firm - zeros, 0)};
    Methods methods(op, goal, run);
    plan(methods);
    modes = std::move(methods).modes();
  }
  run.report().iterations = modes.iterations;
  run.report().residual = modes.residual * unit;

  const Index total = zeros + modes.values.size();
  if (modes.vectors.cols() != total) {
    run.require_memory(8.0 * n * static_cast<double>(total),
                       text("storing ", total, " eigenvectors of ", n, " points"),
                       "ask for fewer clusters");
    modes.vectors = modes.values.size() > 0 ? with_columns(std::move(modes.vectors), total)
                                            : Block<double>(n, total);
  }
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
