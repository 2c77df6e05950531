#pragma once

// Subspace iteration with a Chebyshev filter (Zhou and Saad, 2007), for graphs with wide gaps.

#include <optional>

#include "spectral/eigen/subspace.hpp"

namespace spectral::detail {

/// The polynomials that stay small on [cutoff, bound] and grow fastest below it.
struct Filter {
  double cutoff;
  double bound;

  /// The logarithm of what one degree multiplies an eigenvector with this value by.
  [[nodiscard]] double growth(double value) const {
    return std::acosh(1 + 2 * std::max(cutoff - value, 0.0) / (bound - cutoff));
  }

  /// Applies the polynomial of this degree to x, scaled to leave `lowest` unchanged.
  template <class Real>
  void apply_to(const Operator& op, RowMatrix<Real>& x, RowMatrix<Real>& spare, int degree,
                double lowest, Run& run) const {
    const double radius = (bound - cutoff) / 2;
    const auto center = static_cast<Real>(cutoff + radius);
    const double peak = std::cosh(growth(lowest));
    const Index width = x.cols();
    double ratio = 0;
    for (int step = 0; step < degree; ++step) {
      const double next = 1 / (step == 0 ? peak : 2 * peak - ratio);
      const auto gain = static_cast<Real>((step == 0 ? 1 : 2) * next / radius);
      const auto fade = static_cast<Real>(ratio * next);
      run.parallel_for(x.rows(), op.graph().grain(), [&](Index begin, Index end) {
        RowMatrix<Real> image(end - begin, width);
        op.apply(x, begin, end, image.data());
        const Real* px = image.data();
        const Real* now = &x(begin, 0);
        Real* before = &spare(begin, 0);
        if (step == 0) std::fill_n(before, image.size(), Real{0});
        for_columns(image.size(), [=](Index c) {
          before[c] = gain * (center * now[c] - px[c]) - fade * before[c];
        });
      });
      x.swap(spare);
      ratio = next;
    }
  }
};

/// Gives up after `budget` products, or as soon as the gaps prove too small for that many.
template <class Real>
std::optional<Modes> chebyshev_modes(const Operator& op, const Goal& goal, int budget, Run& run) {
  double bound = 0;
  double mean = 0;
  for (Index i = 0; i < op.size(); ++i) {
    bound = std::max(bound, 2 * op.diagonal(i) - op.potential(i));
    mean += op.diagonal(i) / op.size();
  }
  RowMatrix<Real> start = allocate<Real>(op.size(), goal.block_width());
  for_rows(start, run,
           [&](Index begin, Index end) { start.middleRows(begin, end - begin).setZero(); });
  add_noise(op, start, 0, 0, run);
  int products = 4;
  {
    RowMatrix<Real> spare = allocate<Real>(start.rows(), start.cols());
    // The filter has roots above its cutoff, and the trace bounds the block's eigenvalues.
    const double ceiling = mean * op.size() / static_cast<double>(op.size() - start.cols());
    Filter{std::min(ceiling, 0.7 * bound), bound}.apply_to(op, start, spare, products, 0, run);
  }
  Subspace<Real> space(op, std::move(start), run);

  // Columns must stay independent, so one pass may favour one mode over another only so much.
  const double most_growth = sizeof(Real) == sizeof(float) ? 7 : 16;
  for (int pass = 1; products < budget; ++pass) {
    const Eigen::VectorXd& values = space.values();
    const Eigen::VectorXd squares = column_products(op, space.residuals(), space.residuals(), run);
    const double top = space.top_value();
    const Filter filter{
        std::clamp(top + std::sqrt(squares[squares.size() - 1]) / 8, 1e-9 * bound, 0.9 * bound),
        bound};
    double needed = space.full_rank() ? 0 : 1;
    for (Index j = 0; j <= goal.wanted; ++j) {
      // An eigenvalue is within |r| of the truth, and within |r|^2 / gap once it stands clear.
      const double error =
          4 * squares[j] / std::max({top - values[j], 2 * std::sqrt(squares[j]), 1e-300});
      const double excess = error / goal.allowed_error<Real>(j, values[j] - error);
      if (excess <= 1) continue;
      needed = std::max(needed, 1 + std::log(2 * excess) / (2 * filter.growth(values[j]) + 1e-9));
    }
    // Small residuals do not show a mode that is still buried in the noise of the start.
    const double growth = filter.growth(0.99 * values[std::max(goal.wanted - 1, 0)]);
    const double burial =
        1 + std::log(static_cast<double>(op.size()) / static_cast<double>(values.size())) / 2;
    if (goal.wanted > 0) needed = std::max(needed, burial / (growth + 1e-9) - products);
    if (needed == 0 && pass > 1) return space.modes(goal, products);
    if (filter.growth(0) * budget < 50) break;
    const int degree = static_cast<int>(
        std::max(2.0, std::min({needed, 1.5 * products, most_growth / filter.growth(0)})));
    filter.apply_to(op, space.vectors(), space.residuals(), degree, values[0], run);
    space.restart();
    products += degree + 1;
    run.advance(products / (products + 20.0));
  }
  return std::nullopt;
}

}  // namespace spectral::detail
