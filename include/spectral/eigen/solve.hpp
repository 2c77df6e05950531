#pragma once

// The eigensolver's one entry point.

#include <algorithm>
#include <cmath>
#include <optional>

#include "spectral/core/components.hpp"
#include "spectral/eigen/chebyshev.hpp"
#include "spectral/eigen/dense.hpp"
#include "spectral/eigen/eigenpairs.hpp"
#include "spectral/eigen/lanczos.hpp"
#include "spectral/eigen/multilevel.hpp"

namespace spectral::detail {

/// Measures the residuals of a method that works on the symmetric form. Dividing by the root of a
/// tiny mass has blown up its rounding errors, so such vertices first follow their neighbours.
inline void polish(const Operator& op, Modes& modes, Index wanted, Run& run) {
  RowMatrix<double>& u = modes.vectors;
  Array<std::pair<double, int>> light;
  for (int i = 0; i < op.size(); ++i) {
    if (op.share(i) < 1e-12 / op.size()) light.push_back({-op.share(i), i});
  }
  std::sort(light.begin(), light.end());
  for (Index c = 0; c < u.cols(); ++c) {
    Array<int> followers;
    for (const auto& [unused, i] : light) {
      const bool carries_mode = op.share(i) * u(i, c) * u(i, c) > 1e-12;
      if (!carries_mode && op.diagonal(i) > 1.01 * modes.values[c]) followers.push_back(i);
    }
    for (const int i : followers) u(i, c) = 0;
    for (int sweep = 0; sweep < 20; ++sweep) {
      for (const int i : followers) {
        double sum = 0;
        op.graph().for_each_neighbor(
            i, [&](int j, double weight) { sum += weight / op.mass(i) * u(j, c); });
        u(i, c) = sum / (op.diagonal(i) - modes.values[c]);
      }
    }
  }
  const RowMatrix<double> x = padded(strided(u));
  RowMatrix<double> residuals(x.rows(), x.cols());
  apply(op, x, residuals, run, [&](Index i, double* out) {
    for (Index c = 0; c < u.cols(); ++c) out[c] -= modes.values[c] * x(i, c);
  });
  if (wanted > 0)
    modes.residual =
        std::sqrt(column_products(op, residuals, residuals, run).head(wanted).maxCoeff());
}

/// Tries the methods that suit the problem, fastest first, until one reaches the goal.
class MethodChoice {
 public:
  MethodChoice(const Operator& op, const Goal& goal, Run& run) : op_(op), goal_(goal), run_(run) {
    double lightest = 1;
    for (Index i = 0; i < op.size(); ++i) lightest = std::min(lightest, op.share(i));
    float_suffices_ = goal.tolerance >= 1e-3 && lightest > 1e-20;
  }

  Modes solve() {
    const Solver named = run_.options().solver;
    const Index room = op_.size() - op_.nullity();
    const Index width = goal_.block_width();
    if (room <= (named == Solver::automatic ? std::max<Index>(64, 4 * width) : 2 * width)) {
      attempt(Solver::dense, 0);
    } else if (named != Solver::automatic) {
      attempt(named, 100000);
    } else {
      if (op_.has_potential() || gaps_look_wide()) attempt(Solver::chebyshev, 400);
      attempt(Solver::multilevel, 400);
      attempt(op_.size() <= 3000 ? Solver::dense : Solver::lanczos, 20000);
    }
    if (!modes_) {
      fail<ConvergenceError>("the ", name(run_.report().solver),
                             " eigensolver did not reach a relative error of ", goal_.tolerance,
                             "; raise Options::tolerance or name another Options::solver");
    }
    return std::move(*modes_);
  }

 private:
  // Gaps are wide when most edges around a vertex lead to new vertices, as in a random graph. A
  // graph with very many neighbours coarsens so well that this matters only if it is complete.
  [[nodiscard]] bool gaps_look_wide() const {
    const Graph& graph = op_.graph();
    const Index degree = graph.entries() / graph.size();
    if (degree > 200) return 2 * degree > graph.size();
    Index edges = 0;
    Index vertices = 0;
    Array<std::uint8_t> seen(graph.size(), 0);
    for (const int start : Random(0).sample(graph.size(), 4)) {
      Array<int> ball(1, start);
      for (Index head = 0, enough = edges + 600; head < ball.size() && edges < enough; ++head) {
        graph.for_each_neighbor(ball[head], [&](int j, double) {
          if (std::exchange(seen[j], 1) == 0) ball.push_back(j);
          ++edges;
        });
      }
      for (const int vertex : ball) seen[vertex] = 0;
      vertices += ball.size();
    }
    return 5 * vertices > 3 * edges;
  }

  void attempt(Solver method, int budget) {
    if (modes_) return;
    run_.report().solver = method;
    if (method == Solver::dense) {
      modes_ = dense_modes(op_, goal_.wanted + goal_.spare, run_);
      polish(op_, *modes_, goal_.wanted, run_);
    } else if (method == Solver::lanczos) {
      require_blocks<double>(4);
      modes_ = lanczos_modes<double>(op_, goal_, budget, run_);
      if (modes_) polish(op_, *modes_, goal_.wanted, run_);
      if (modes_ && !(modes_->residual <= std::max(1e-9, goal_.tolerance))) modes_.reset();
    } else if (method == Solver::chebyshev) {
      require_blocks<double>(3);
      if (float_suffices_)
        modes_ = chebyshev_modes<float>(op_, goal_, std::min(budget, 2000), run_);
      if (!modes_ && (!float_suffices_ || budget > 2000))
        modes_ = chebyshev_modes<double>(op_, goal_, budget, run_);
    } else {
      if (float_suffices_) {
        require_blocks<float>(7);
        modes_ = multilevel_modes<float>(op_, goal_, 50, run_);
      }
      if (modes_) return;
      require_blocks<double>(7);
      modes_ = multilevel_modes<double>(op_, goal_, std::min(budget, 2000), run_);
    }
  }

  template <class Real>
  void require_blocks(double blocks) const {
    run_.require_memory(op_.graph().bytes() + blocks * sizeof(Real) * op_.size() *
                                                  static_cast<double>(goal_.block_width()),
                        text("solving for ", goal_.wanted + op_.nullity(), " eigenvectors of ",
                             op_.size(), " points"),
                        "ask for fewer clusters");
  }

  const Operator& op_;
  Goal goal_;
  Run& run_;
  bool float_suffices_;
  std::optional<Modes> modes_;
};

/// The `count` lowest eigenpairs of (D + shift - W) u = lambda M u, with M = diag(mass) positive.
/// Without a shift each component gives an exact zero, the largest component first. `spare` asks
/// for estimates of further pairs.
inline Eigenpairs lowest_eigenpairs(const Graph& graph, const Components& components, double shift,
                                    const Eigen::VectorXd& mass, int count, int spare, Run& run) {
  // The operator is (M^-1 (D + shift - W) - offset) / unit, whose spectrum lies in [0, 2].
  const int n = graph.size();
  const double offset = shift / mass.maxCoeff();
  const bool singular = shift / mass.minCoeff() == offset;
  double unit = 0;
  for (int i = 0; i < n; ++i)
    unit = std::max(unit, (graph.degrees()[i] + shift) / mass[i] - offset);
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
    modes =
        MethodChoice(op, {count - zeros, std::max(spare, 1), run.options().tolerance}, run).solve();
  }
  run.report().iterations = modes.iterations;
  run.report().residual = modes.residual * unit;

  const Index total = zeros + modes.values.size();
  run.require_memory(8.0 * n * static_cast<double>(total),
                     text("storing ", total, " eigenvectors of ", n, " points"),
                     "ask for fewer clusters");
  Eigenpairs pairs{.values = Eigen::VectorXd::Constant(total, offset),
                   .vectors = allocate<double>(n, total),
                   .count = count,
                   .nullity = op.nullity(),
                   .bound = offset + 2 * unit};
  for (Index j = 0; j < modes.values.size(); ++j)
    pairs.values[zeros + j] += unit * std::max(0.0, modes.values[j]);
  const double scale = 1 / std::sqrt(mass.sum());
  run.parallel_for(n, grain_for(total), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      std::fill_n(&pairs.vectors(i, 0), zeros, 0.0);
      if (zeros > 0 && op.component(i) < zeros)
        pairs.vectors(i, op.component(i)) = scale / std::sqrt(op.component_share(op.component(i)));
      for (Index c = zeros; c < total; ++c)
        pairs.vectors(i, c) = scale * modes.vectors(i, c - zeros);
    }
  });
  return pairs;
}

}  // namespace spectral::detail
