#pragma once

// For graphs with small gaps. A coarse copy is solved densely, and its vectors are carried up level
// by level, each time improved by LOBPCG (Knyazev, 2001) with a multigrid preconditioner.

#include <optional>

#include "spectral/eigen/chebyshev.hpp"
#include "spectral/eigen/multigrid.hpp"

namespace spectral::detail {

template <class Real>
class MultilevelIteration {
 public:
  MultilevelIteration(const Hierarchy& levels, const Goal& goal, Run& run)
      : goal_(goal), width_(goal.block_width()), run_(run), levels_(levels) {}

  std::optional<Modes> solve(int most_iterations) {
    Index l = levels_.coarsest_for(width_) + 1;
    Block coarse;
    if (l <= levels_.depth()) {
      const Modes modes = dense_modes(levels_.level(l), width_, run_);
      coarse = Block(modes.vectors, modes.vectors.cols());
      if (coarse.cols() > 0) note(modes.values);
    }
    while (--l > 0) {
      const Index trusted = trusted_columns(l, coarse);
      Subspace<Real> space = carried_up(l, std::exchange(coarse, {}), trusted);
      const int firm = std::min(goal_.wanted, goal_.relaxed(space.values()).firm);
      if (!filtered_) {
        iterate(l, space, {firm + 1, 1, coarse_tolerance}, trusted < width_ ? steps_from_noise : 1,
                most_coarse_steps);
      }
      note(space.values());
      coarse = std::move(space.vectors());
      run_.advance(0.5 / static_cast<double>(l));
    }
    const bool trusted = trusted_columns(0, coarse) == width_;
    if (!trusted) coarse = {};
    Subspace<Real> space = trusted ? carried_up(0, std::move(coarse), width_) : filtered_start();
    if (!iterate(0, space, goal_, trusted ? 1 : steps_from_noise, most_iterations))
      return std::nullopt;
    return space.modes(goal_, iterations_);
  }

 private:
  using Block = Vectors<Real>;

  // A coarse level only gives a start, so it is solved loosely and briefly.
  static constexpr double coarse_tolerance = 0.1;
  static constexpr int most_coarse_steps = 10;
  // A mode that starts as noise needs this many steps to show in the residuals.
  static constexpr int steps_from_noise = 3;
  // The products spent on filtering noise, while a degree grows the lowest mode by at least this.
  static constexpr int filter_products = 30;
  static constexpr double filter_growth = 0.4;
  // The filter on carried vectors: its cutoff over the coarser level's top, which is too high; the
  // columns that pay for a product; and the logarithm of what it must and may grow a mode by.
  static constexpr double cutoff_share = 0.7;
  static constexpr Index columns_per_product = 3;
  static constexpr double least_growth = 1;
  static constexpr double most_growth = 5;
  // As shares of the typical diagonal: a mode above the first changes within an aggregate, and one
  // below the second is right on the coarser level but for its steps.
  static constexpr double rough_value = 0.3;
  static constexpr double smooth_value = 0.005;
  // The first step on smooth modes removes nine tenths of the error, so before it the error may be
  // this many times too large. That holds if it took off little more than the energy foretold, and
  // the graph is not as thin as a chain.
  static constexpr double smooth_leeway = 3;
  static constexpr double foretold_drop = 1.3;
  static constexpr Index chain_degree = 3;
  // Otherwise the energy is taken to show only one part in this many of the error, or fewer.
  static constexpr int least_caution = 3;
  // The rounding in a Ritz value, as a share of the block's top.
  static constexpr double rounding = 100 * double{std::numeric_limits<Real>::epsilon()};
  // Stops the cycle from blowing up modes near zero, which the block holds already.
  static constexpr double shift_share = 0.1;
  // A direction whose error is below this share of the allowed one is rounding noise.
  static constexpr double settled_share = 1e-3;
  // Most problems are done in a step or two, so only the others pay for the momentum.
  static constexpr int first_with_momentum = 3;

  void note(const Eigen::VectorXd& values) {
    highest_ = values[std::clamp<Index>(goal_.wanted, 1, values.size()) - 1];
    top_ = values[values.size() - 1];
  }

  // A mode that is rough on level l may be missing from the coarser one, so noise must bring it in.
  [[nodiscard]] Index trusted_columns(Index l, const Block& coarse) const {
    const Operator& op = levels_.level(l);
    const bool rough = op.has_potential() || highest_ > rough_value * op.typical_diagonal() ||
                       loose_vertices(op, highest_).size() > width_;
    return rough ? 0 : coarse.cols();
  }

  // LOBPCG keeps only the best of its vectors, so it can drop a mode that is still buried in noise
  // for copies of a higher one. The filter drops nothing.
  Subspace<Real> filtered_start() {
    filtered_ = false;
    ChebyshevIteration<Real> filter(levels_.level(0), goal_, run_);
    filter.iterate(filter_products, filter_growth);
    return std::move(filter).space();
  }

  // Copies coarse vectors to level l, smooths the steps away, and adds noise to those not trusted.
  Subspace<Real> carried_up(Index l, Block coarse, Index trusted) {
    const Operator& op = levels_.level(l);
    Block x(op.size(), width_);
    for_rows(x, run_, [&](Index begin, Index end) {
      if (coarse.cols() < width_) std::fill_n(&x(begin, 0), (end - begin) * width_, Real{0});
      for (Index i = begin; i < end && coarse.cols() > 0; ++i) {
        std::copy_n(&coarse(levels_.parents(l)[i], 0), coarse.cols(), &x(i, 0));
      }
    });
    coarse = {};
    smooth(op, x);
    filtered_ = trusted == width_ && filter(op, x);
    add_noise(op, x, trusted, 0, run_);
    Subspace<Real> space(op, std::move(x), run_);
    offer_loose_vertices(op, space);
    return space;
  }

  // Jacobi sweeps whose steps are the roots of a Chebyshev polynomial on [0.3, 2]. They would
  // flatten a vertex that is a low mode by itself, so no diagonal counts as less than a floor.
  void smooth(const Operator& op, Block& x) {
    const double floor = std::max(1e-30, 0.5 * op.typical_diagonal());
    Block smoothed(op.size(), width_);
    for (const double root : {1.935, 1.475, 0.825, 0.365}) {
      apply(op, x, smoothed, run_, [&](Index i, Real* out) {
        const auto gain = static_cast<Real>(1 / (root * std::max(op.diagonal(i), floor)));
        for_columns(width_,
                    [gain, out, row = &x(i, 0)](Index c) { out[c] = row[c] - gain * out[c]; });
      });
      std::swap(x, smoothed);
    }
  }

  // A step of LOBPCG on a wide block costs as much as dozens of products. Spends a few on a filter
  // instead, unless the modes are too smooth for so few to help.
  bool filter(const Operator& op, Block& x) {
    Filter filter{std::min(1.0, cutoff_share * top_), 2};
    const double growth = filter.growth(0);
    const Index most = width_ / columns_per_product;
    if (growth * static_cast<double>(most) < least_growth) return false;
    filter.degree = static_cast<int>(std::min(static_cast<double>(most), most_growth / growth));
    Block spare(op.size(), width_);
    filter.apply_to(op, x, spare, 0, run_);
    return true;
  }

  // A vertex whose own Rayleigh quotient is not far above `value` carries a mode that no coarser
  // level could show.
  Array<std::pair<double, int>> loose_vertices(const Operator& op, double value) const {
    const auto is_loose = [&](Index i) {
      const double degree = op.graph().degrees()[i];
      return degree > 0 && degree <= 2 * value * op.mass(i);
    };
    Array<std::pair<double, int>> loose;
    for (const int i : indices_where(op.size(), is_loose, run_))
      loose.push_back({op.diagonal(i), i});
    return loose;
  }

  void offer_loose_vertices(const Operator& op, Subspace<Real>& space) {
    Array<std::pair<double, int>> loose = loose_vertices(op, space.values()[goal_.wanted]);
    if (loose.empty()) return;
    std::sort(loose.begin(), loose.end());
    Block spikes = zeros<Real>(op.size(), width_, run_);
    for (Index c = 0; c < std::min(width_, loose.size()); ++c) {
      spikes(loose[c].second, c) = static_cast<Real>(1 / std::sqrt(op.share(loose[c].second)));
    }
    deflate(op, spikes, run_);
    space.improve({&spikes});
  }

  // The error of a value whose residual has this energy, r' P^-1 r. The energy misses more of it
  // the nearer the value is to the end of the block, but the error never exceeds the residual
  // itself.
  static double error_of(double energy, double value, double top) {
    const double clearance = top > 0 ? 1 - value / top : 1;
    return energy > 0
               ? energy / std::clamp(clearance,
                                     std::min(1.0, std::sqrt(energy / std::max(top, 1e-300))), 1.0)
               : 0;
  }

  // Judged by the energies before the last step, or by what that step took off if that is more.
  // The more steps it has taken, the less each one shows of what is left.
  bool close_enough(const Operator& op, const Goal& goal, const Subspace<Real>& space,
                    const Eigen::VectorXd& energies, const Eigen::VectorXd& before) const {
    const double top = space.top_value();
    const bool smooth = iterations_ == 1 && !filtered_ &&
                        top < smooth_value * op.typical_diagonal() &&
                        op.graph().entries() > chain_degree * op.size();
    for (Index j = 0; j <= std::min<Index>(goal.wanted, width_ - 1); ++j) {
      const double value = space.values()[j];
      const double drop = before[j] - value - rounding * top;
      const double leeway = smooth && drop < foretold_drop * energies[j]
                                ? smooth_leeway
                                : 1.0 / std::max(least_caution, iterations_);
      if (!(error_of(std::max(energies[j], drop), value, top) <=
            leeway * goal.allowed_error<Real>(j, value))) {
        return false;
      }
    }
    return true;
  }

  bool iterate(Index l, Subspace<Real>& space, const Goal& goal, int least, int most) {
    const Operator& op = levels_.level(l);
    Block directions(op.size(), width_);
    Block momentum;
    Multigrid<Real> multigrid(levels_, l, width_, run_);
    for (iterations_ = 1; iterations_ <= most; ++iterations_) {
      const double top = space.top_value();
      multigrid.solve(shift_share * top + goal.allowed_error<Real>(0, 0), space.residuals(),
                      directions);
      deflate(op, directions, run_);
      const Eigen::VectorXd before = space.values();
      const Eigen::VectorXd energies = column_products(op, space.residuals(), directions, run_);
      Array<int> settled;  // their directions would spoil the basis
      for (int j = 0; j < width_; ++j) {
        if (error_of(energies[j], before[j], top) <=
            settled_share * goal.allowed_error<Real>(0, before[j])) {
          settled.push_back(j);
        }
      }
      const bool sound = space.full_rank() && iterations_ >= least;
      space.improve({&directions, &momentum}, settled,
                    iterations_ >= first_with_momentum ? &momentum : nullptr);
      if (sound && space.full_rank() &&
          close_enough(op, goal.relaxed(space.values()), space, energies, before)) {
        return true;
      }
      if (l == 0) run_.advance(1 - 1.0 / (2 + iterations_));
    }
    return false;
  }

  Goal goal_;
  Index width_;
  Run& run_;
  const Hierarchy& levels_;
  int iterations_ = 0;
  double highest_ = 0;  // of the wanted values on the last level, and of all
  double top_ = 0;
  bool filtered_ = false;  // whether the vectors were, on their way up
};

/// Gives up after `most_iterations` on the finest level.
template <class Real>
std::optional<Modes> multilevel_modes(const Hierarchy& levels, const Goal& goal,
                                      int most_iterations, Run& run) {
  return MultilevelIteration<Real>(levels, goal, run).solve(most_iterations);
}

}  // namespace spectral::detail
