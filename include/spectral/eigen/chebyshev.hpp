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
    const double bound = applied_[0].bound;
    while (products_ < budget) {
      const Eigen::VectorXd residuals =
          column_products(op_, space_.residuals(), space_.residuals(), run_).cwiseSqrt();
      const auto above = [&](double cutoff) {
        return Filter{std::clamp(cutoff, least_cutoff * bound, most_cutoff * bound), bound};
      };
      Filter next = above(space_.top_value() + cutoff_margin * residuals[residuals.size() - 1]);
      const Goal goal = goal_.relaxed(space_.values());
      const double to_surface = degrees_to_surface(goal, next);
      // If copies of one value fill the block, they too must grow against the rest.
      if (to_surface <= 0)
        next = above(std::max(next.cutoff, above_copies * space_.values()[goal.wanted]));
      const double needed = std::max(
          {space_.full_rank() ? 0.0 : 1.0, to_surface, degrees_to_converge(goal, residuals, next)});
      if (needed == 0 && applied_.size() > 1) return true;
      if (next.growth(0) < least_growth) break;
      next.degree = static_cast<int>(std::max(
          2.0, std::min({needed, most_lengthening * products_, most_growth / next.growth(0)})));
      next.apply_to(op_, space_.vectors(), space_.residuals(), space_.values()[0], run_);
      applied_.push_back(next);
      space_.restart();
      products_ += next.degree + 1;
      run_.advance(products_ / (products_ + usual_products));
    }
    return false;
  }

  Modes modes() { return space_.modes(goal_, products_); }
  Subspace<Real> space() && { return std::move(space_); }

 private:
  // Columns must stay independent, so one pass may favour a mode by only about half of the digits.
  static constexpr double most_growth = sizeof(Real) == sizeof(float) ? 7 : 16;
  // As shares of the bound: a filter needs an interval to damp, and one below it to grow.
  static constexpr double least_cutoff = 1e-9;
  static constexpr double most_cutoff = 0.9;
  static constexpr double most_first_cutoff = 0.7;
  // The first filter knows no eigenvalue, so it is short.
  static constexpr int first_degree = 4;
  // A pass may take this many times all earlier products, as its cutoff is still a guess.
  static constexpr double most_lengthening = 1.5;
  // The cutoff stands above the block's top by this share of its residual, and above a value whose
  // copies fill the block by this factor.
  static constexpr double cutoff_margin = 0.125;
  static constexpr double above_copies = 1.02;
  // The bound |r|^2 / gap takes a gap that is only estimated, hence a factor of safety.
  static constexpr double error_safety = 4;
  // The logarithm of the least lead that a buried mode must have been given.
  static constexpr double least_lead = 4;
  // The products of a usual solve, at which the progress shows a half.
  static constexpr double usual_products = 20;

  // The filter has roots above its cutoff, and the trace bounds the block's eigenvalues.
  [[nodiscard]] Filter first_filter() const {
    double bound = 0;
    double trace = 0;
    for (Index i = 0; i < op_.size(); ++i) {
      bound = std::max(bound, 2 * op_.diagonal(i) - op_.potential(i));
      trace += op_.diagonal(i);
    }
    const double ceiling = trace / static_cast<double>(op_.size() - goal_.block_width());
    return {std::min(ceiling, most_first_cutoff * bound), bound, first_degree};
  }

  Vectors<Real> filtered_noise() {
    Vectors<Real> x = zeros<Real>(op_.size(), goal_.block_width(), run_);
    add_noise(op_, x, 0, 0, run_);
    Vectors<Real> spare(x.rows(), x.cols());
    applied_[0].apply_to(op_, x, spare, 0, run_);
    return x;
  }

  // An eigenvalue is within |r| of the truth, and within |r|^2 / gap once it stands clear of the
  // block's edge. A mode less than 1 % below a crowd does not surface, and its residual is diluted.
  [[nodiscard]] double degrees_to_converge(const Goal& goal, const Eigen::VectorXd& residuals,
                                           const Filter& next) const {
    const Eigen::VectorXd& values = space_.values();
    const bool tight = goal.tolerance < Goal::usual_tolerance;
    const Index last = values.size() - 2;  // the very last may have skipped some modes
    const double edge = values[last] - (tight ? residuals[last] : 0);
    double needed = 0;
    for (Index j = 0; j <= goal.wanted; ++j) {
      const double residual = residuals[j];
      const double least_gap = 2 * residual / (tight && j < goal.wanted ? dilution_ : 1);
      const double error =
          error_safety * residual * residual / std::max({edge - values[j], least_gap, 1e-300});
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
    const double share = std::max(Goal::usual_tolerance, goal.slack(goal.wanted - 1));
    const double buried = last - std::max(share * last, goal.allowed_error<Real>(0, 0));
    const auto lead = [&](const Filter& filter) {
      return filter.growth(buried) - filter.growth(space_.top_value());
    };
    double lag = std::max(least_lead, 1 + std::log(dilution_));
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
  constexpr double whole_growth = 50;  // a solve takes about this over the growth of one degree
  if (!solver.iterate(budget, whole_growth / budget)) return std::nullopt;
  return solver.modes();
}

}  // namespace spectral::detail
