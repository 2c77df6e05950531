#pragma once

#include <optional>

#include "spectral/eigen/chebyshev.hpp"
#include "spectral/eigen/dense.hpp"
#include "spectral/eigen/lanczos.hpp"
#include "spectral/eigen/multilevel.hpp"
#include "spectral/eigen/polish.hpp"

namespace spectral::detail {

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
      if (op_.has_potential() || gaps_look_wide()) {
        attempt(Solver::chebyshev, 400);
      } else if (modes_look_rough()) {
        attempt(Solver::chebyshev, 150);
      }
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

  // The block's highest values are about the diagonal of the level that can just hold them. If that
  // is large, a few dozen products cost less than LOBPCG's projections, which grow with the width.
  bool modes_look_rough() {
    const Index width = goal_.block_width();
    const double highest = levels().level(levels().coarsest_for(width)).typical_diagonal();
    return highest > (width < 32 ? 0.55 : 0.35);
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
      if (float_suffices_) {
        modes_ = chebyshev_modes<float>(op_, goal_, std::min(budget, 2000), run_);
      }
      if (!modes_ && (!float_suffices_ || budget > 2000)) {
        modes_ = chebyshev_modes<double>(op_, goal_, budget, run_);
      }
    } else {
      if (float_suffices_) {
        require_blocks<float>(7);
        modes_ = multilevel_modes<float>(levels(), goal_, 50, run_);
      }
      if (modes_) return;
      require_blocks<double>(7);
      modes_ = multilevel_modes<double>(levels(), goal_, std::min(budget, 2000), run_);
    }
  }

  const Hierarchy& levels() { return levels_ ? *levels_ : levels_.emplace(op_, run_); }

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
  std::optional<Hierarchy> levels_;
  std::optional<Modes> modes_;
};

}  // namespace spectral::detail
