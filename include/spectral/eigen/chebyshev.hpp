#pragma once

// Subspace iteration with a Chebyshev filter (Zhou and Saad, 2007), for graphs with wide gaps.

#include <optional>

#include "spectral/eigen/filter.hpp"
#include "spectral/eigen/subspace.hpp"

namespace spectral::detail {

template <class Real>
class ChebyshevIteration {
 public:
  ChebyshevIteration(const Operator& op, const Goal& goal, Run& run)
      : op_(op),
        goal_(goal),
        run_(run),
        dilution_(std::sqrt(op.size() / static_cast<double>(goal.block_width()))),
        applied_(1, first_filter()),
        products_(applied_[0].degree),
        space_(op, filtered_noise(), run) {}

  /// Whether the goal is reached within `budget` products. It gives up at once when a degree grows
  /// even the lowest mode by less than `least_growth`.
  bool iterate(int budget, double least_growth) {
    // Columns must stay independent, so one pass may favour one mode over another only so much.
    const double most_growth = sizeof(Real) == sizeof(float) ? 7 : 16;
    const double bound = applied_[0].bound;
    while (products_ < budget) {
      const Eigen::VectorXd residuals =
          column_products(op_, space_.residuals(), space_.residuals(), run_).cwiseSqrt();
      const auto above = [&](double cutoff) {
        return Filter{std::clamp(cutoff, 1e-9 * bound, 0.9 * bound), bound};
      };
      Filter next = above(space_.top_value() + residuals[residuals.size() - 1] / 8);
      const Goal goal = goal_.relaxed(space_.values());
      const double to_surface = degrees_to_surface(goal, next);
      // If copies of one value fill the block, they too must grow against the rest.
      if (to_surface <= 0) next = above(std::max(next.cutoff, 1.02 * space_.values()[goal.wanted]));
      const double needed = std::max(
          {space_.full_rank() ? 0.0 : 1.0, to_surface, degrees_to_converge(goal, residuals, next)});
      if (needed == 0 && applied_.size() > 1) return true;
      if (next.growth(0) < least_growth) break;
      next.degree = static_cast<int>(
          std::max(2.0, std::min({needed, 1.5 * products_, most_growth / next.growth(0)})));
      next.apply_to(op_, space_.vectors(), space_.residuals(), space_.values()[0], run_);
      applied_.push_back(next);
      space_.restart();
      products_ += next.degree + 1;
      run_.advance(products_ / (products_ + 20.0));
    }
    return false;
  }

  Modes modes() { return space_.modes(goal_, products_); }
  Subspace<Real> space() && { return std::move(space_); }

 private:
  // The filter has roots above its cutoff, and the trace bounds the block's eigenvalues.
  [[nodiscard]] Filter first_filter() const {
    double bound = 0;
    double trace = 0;
    for (Index i = 0; i < op_.size(); ++i) {
      bound = std::max(bound, 2 * op_.diagonal(i) - op_.potential(i));
      trace += op_.diagonal(i);
    }
    const double ceiling = trace / static_cast<double>(op_.size() - goal_.block_width());
    return {std::min(ceiling, 0.7 * bound), bound, 4};
  }

  RowMatrix<Real> filtered_noise() {
    RowMatrix<Real> x = allocate<Real>(op_.size(), goal_.block_width());
    for_rows(x, run_, [&](Index begin, Index end) { x.middleRows(begin, end - begin).setZero(); });
    add_noise(op_, x, 0, 0, run_);
    RowMatrix<Real> spare = allocate<Real>(x.rows(), x.cols());
    applied_[0].apply_to(op_, x, spare, 0, run_);
    return x;
  }

  // An eigenvalue is within |r| of the truth, and within |r|^2 / gap once it stands clear of the
  // block's edge. A mode less than 1 % below a crowd does not surface, and its residual is diluted.
  [[nodiscard]] double degrees_to_converge(const Goal& goal, const Eigen::VectorXd& residuals,
                                           const Filter& next) const {
    const Eigen::VectorXd& values = space_.values();
    const bool tight = goal.tolerance < 0.01;
    const Index last = values.size() - 2;  // the very last may have skipped some modes
    const double edge = values[last] - (tight ? residuals[last] : 0);
    double needed = 0;
    for (Index j = 0; j <= goal.wanted; ++j) {
      const double residual = residuals[j];
      const double least_gap = 2 * residual / (tight && j < goal.wanted ? dilution_ : 1);
      const double error =
          4 * residual * residual / std::max({edge - values[j], least_gap, 1e-300});
      const double excess = error / goal.allowed_error<Real>(j, values[j] - error);
      if (excess <= 1) continue;
      needed = std::max(needed, 1 + std::log(2 * excess) / (2 * next.growth(values[j]) + 1e-9));
    }
    return needed;
  }

  // Small residuals do not show a mode that is still buried in the noise of the start. One that
  // would matter must have had time to outgrow those at the block's top.
  [[nodiscard]] double degrees_to_surface(const Goal& goal, const Filter& next) const {
    if (goal.wanted == 0) return 0;
    const double last = space_.values()[goal.wanted - 1];
    const double buried =
        last - std::max(0.01 * last, goal.allowed_error<Real>(goal.wanted - 1, 0));
    const auto lead = [&](const Filter& filter) {
      return filter.growth(buried) - filter.growth(space_.top_value());
    };
    double lag = std::max(4.0, 1 + std::log(dilution_));
    for (const Filter& filter : applied_) lag -= filter.degree * lead(filter);
    return lag / (lead(next) + 1e-9);
  }

  const Operator& op_;
  Goal goal_;
  Run& run_;
  double dilution_;  // any one mode has about the inverse of this length in a random block
  Array<Filter> applied_;
  int products_;
  Subspace<Real> space_;
};

/// Gives up after `budget` products, or as soon as the gaps prove too small for that many.
template <class Real>
std::optional<Modes> chebyshev_modes(const Operator& op, const Goal& goal, int budget, Run& run) {
  ChebyshevIteration<Real> solver(op, goal, run);
  if (!solver.iterate(budget, 50.0 / budget)) return std::nullopt;
  return solver.modes();
}

}  // namespace spectral::detail
