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
    double lightest = 1;
    for (Index i = 0; i < op.size(); ++i) lightest = std::min(lightest, op.share(i));
    float_suffices_ = goal.tolerance >= 1e-3 && lightest > 1e-20;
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
    constexpr int patience = 100000;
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

}  // namespace spectral::detail
