#pragma once

#include "spectral/defaults/kinds.hpp"
#include "spectral/eigen/precompiled.hpp"

namespace spectral {

namespace detail {

/// The squares of the walk's eigenvalues add up to those of its symmetric form's entries.
inline bool has_faint_contrast(const Graph& graph) {
  if (!is_dense(graph)) return false;
  const Eigen::VectorXd& degrees = graph.degrees();
  const double total = degrees.sum();
  const Array<int> sample = Random(0).sample(graph.size(), 32);
  double squares = 0;
  for (const int i : sample) {
    graph.for_each_neighbor(i, [&](int j, double weight) {
      if (!(weight > 0)) return;
      const double excess = weight - degrees[i] * (degrees[j] / total);
      squares += (excess / degrees[i]) * (excess / degrees[j]);
    });
  }
  return squares * graph.size() < tuning::faint_contrast * static_cast<double>(sample.size());
}

/// Gaps are wide when most edges around a vertex lead to new vertices, as in a random graph. A
/// graph with very many neighbours coarsens so well that this matters only if it is complete.
inline bool gaps_look_wide(const Graph& graph) {
  const Index degree = graph.entries() / graph.size();
  if (degree > tuning::crowded_degree) return 2 * degree > graph.size();
  Index edges = 0;
  Index vertices = 0;
  Array<std::uint8_t> seen(graph.size(), 0);
  for (const int start : Random(0).sample(graph.size(), tuning::probed_balls)) {
    Array<int> ball(1, start);
    const Index enough = edges + tuning::edges_per_ball;
    for (Index head = 0; head < ball.size() && edges < enough; ++head) {
      graph.for_each_neighbor(ball[head], [&](int j, double) {
        if (std::exchange(seen[j], 1) == 0) ball.push_back(j);
        ++edges;
      });
    }
    for (const int vertex : ball) seen[vertex] = 0;
    vertices += ball.size();
  }
  return static_cast<double>(vertices) > tuning::treelike_share * static_cast<double>(edges);
}

/// The block's highest values are about the diagonal of the level that can just hold them.
inline bool modes_look_rough(Methods& methods) {
  using namespace tuning;
  const Index width = methods.block_width();
  const Hierarchy& levels = methods.levels();
  return levels.level(levels.coarsest_for(width)).typical_diagonal() >
         (width < wide_block ? rough_value : rough_value_of_wide_block);
}

inline void try_in_turn(Methods& methods) {
  using namespace tuning;
  if (methods.room() <= std::max(always_dense, dense_blocks * methods.block_width())) {
    return methods.attempt(Solver::dense, 0);
  }
  if (methods.op().has_potential() || gaps_look_wide(methods.op().graph())) {
    methods.attempt(Solver::chebyshev, solver_steps);
  } else if (modes_look_rough(methods)) {
    methods.attempt(Solver::chebyshev, trial_steps);
  }
  methods.attempt(Solver::multilevel, solver_steps);
  methods.attempt(methods.op().size() <= affordable_dense ? Solver::dense : Solver::lanczos,
                  last_resort_steps);
}

template <class = void>
Eigenpairs default_eigenpairs(Eigenproblem problem) {
  if (has_faint_contrast(problem.graph)) {
    problem.tolerance = std::min(problem.tolerance, tuning::tolerance_when_faint);
  }
  const Solver named = problem.run.options().solver;
  return lowest_eigenpairs(problem, [named](Methods& methods) {
    named == Solver::automatic ? try_in_turn(methods) : methods.insist_on(named);
  });
}

}  // namespace detail

/// The default: the method that `Options::solver` names, or else those that suit the graph, fastest
/// first, until one reaches the tolerance.
struct AutoSolver {
  static constexpr std::string_view name = "AutoSolver";

  [[nodiscard]] static Eigenpairs solve(const Eigenproblem& problem) {
    return detail::default_eigenpairs(problem);
  }
};

}  // namespace spectral
