#pragma once

#include <optional>

#include "spectral/eigen/chebyshev.hpp"
#include "spectral/eigen/dense.hpp"
#include "spectral/eigen/lanczos.hpp"
#include "spectral/eigen/multilevel.hpp"
#include "spectral/eigen/polish.hpp"

namespace spectral::detail {

/// The methods, ready to be tried one after another until one reaches the goal.
class Methods {
 public:
  Methods(const Operator& op, const Goal& goal, Run& run) : op_(op), goal_(goal), run_(run) {
    const int light =
        run.parallel_sum(op.size(), grain_for(1), 0, [&](Index begin, Index end, int& sum) {
      for (Index i = begin; i < end; ++i) sum += op.share(i) <= float_share ? 1 : 0;
    });
    float_suffices_ = goal.tolerance >= float_tolerance && light == 0;
  }

  [[nodiscard]] const Operator& op() const { return op_; }
  [[nodiscard]] Index block_width() const { return goal_.block_width(); }
  /// The dimension of the space that is searched.
  [[nodiscard]] Index room() const { return op_.size() - op_.nullity(); }
  template <class = void>
  const Hierarchy& levels();

  /// Tries a method for `budget` steps, unless an earlier one has succeeded.
  /// A template only so that it can be precompiled.
  template <class = void>
  void attempt(Solver method, int budget);

  /// Tries this method alone and at length, or the dense one if the block has no room.
  void insist_on(Solver method) {
    attempt(room() <= 2 * block_width() ? Solver::dense : method, patience);
  }

  /// Throws `ConvergenceError` if no attempt succeeded.
  Modes modes() && {
    if (!modes_) {
      fail<ConvergenceError>("the ", name(run_.report().solver),
                             " eigensolver did not reach a relative error of ", goal_.tolerance,
                             "; raise Options::tolerance or name another Options::solver");
    }
    return std::move(*modes_);
  }

 private:
  // Float reaches this tolerance, if no vertex's share is so small that products with it underflow.
  static constexpr double float_tolerance = 1e-3;
  static constexpr double float_share = 1e-20;
  // Past these many steps, rounding is the likely obstacle, and double takes over from float.
  static constexpr int float_products = 2000;
  static constexpr int float_cycles = 50;
  // A method that was named gets this many steps; but multigrid that is this slow has stalled.
  static constexpr int patience = 100000;
  static constexpr int most_cycles = 2000;
  // The residual that Lanczos can be held to, whatever the tolerance.
  static constexpr double least_residual = 1e-9;

  // Refuses at once what lacks room for the least that a method holds.
  template <class Real>
  void require_blocks(double blocks) const {
    run_.require_memory(
        blocks * sizeof(Real) * op_.size() * static_cast<double>(goal_.block_width()),
        text("solving for ", goal_.wanted + op_.nullity(), " eigenvectors of ", op_.size(),
             " points"),
        "ask for fewer clusters");
  }

  const Operator& op_;
  Goal goal_;
  Run& run_;
  bool float_suffices_;
  std::optional<Hierarchy> levels_;
  std::optional<Modes> modes_;
};

template <class>
const Hierarchy& Methods::levels() {
  return levels_ ? *levels_ : levels_.emplace(op_, run_);
}

template <class>
void Methods::attempt(Solver method, int budget) {
  if (modes_) return;
  run_.report().solver = method;
  if (method == Solver::dense) {
    modes_ = dense_modes(op_, goal_.wanted + goal_.spare, run_);
    polish(op_, *modes_, goal_.wanted, run_);
  } else if (method == Solver::lanczos) {
    require_blocks<double>(3);
    modes_ = lanczos_modes<double>(op_, goal_, budget, run_);
    if (modes_) polish(op_, *modes_, goal_.wanted, run_);
    if (modes_ && !(modes_->residual <= std::max(least_residual, goal_.tolerance))) modes_.reset();
  } else if (method == Solver::chebyshev) {
    require_blocks<float>(3);
    if (float_suffices_) {
      modes_ = chebyshev_modes<float>(op_, goal_, std::min(budget, float_products), run_);
    }
    if (!modes_ && (!float_suffices_ || budget > float_products)) {
      modes_ = chebyshev_modes<double>(op_, goal_, budget, run_);
    }
  } else {
    if (float_suffices_) {
      require_blocks<float>(4);
      modes_ = multilevel_modes<float>(levels(), goal_, float_cycles, run_);
    }
    if (modes_) return;
    require_blocks<double>(4);
    modes_ = multilevel_modes<double>(levels(), goal_, std::min(budget, most_cycles), run_);
  }
}

}  // namespace spectral::detail
