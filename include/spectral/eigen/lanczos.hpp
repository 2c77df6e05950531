#pragma once

// The only header that uses Spectra.

#include <Spectra/SymEigsSolver.h>

#include <algorithm>
#include <optional>

#include "spectral/core/random.hpp"
#include "spectral/eigen/goal.hpp"
#include "spectral/eigen/operator.hpp"

namespace spectral::detail {

/// `top` I - P in symmetric form, with the null space and the `locked` vectors sent to zero.
/// Spectra is reliable only at the large end of a spectrum that stays clear of zero.
template <class Real>
class FlippedOperator {
 public:
  using Scalar = Real;
  static constexpr Real top = 3;

  FlippedOperator(const Operator& op, Run& run)
      : op_(op), run_(run), root_(op.size()), plain_(op.size()) {
    for (Index i = 0; i < rows(); ++i) root_[i] = std::sqrt(op.share(i));
  }

  [[nodiscard]] Index rows() const { return op_.size(); }
  [[nodiscard]] Index cols() const { return op_.size(); }
  [[nodiscard]] const Vector<Real>& root() const { return root_; }
  [[nodiscard]] int products() const { return products_; }
  /// Whether the progress callback threw out of the last product.
  [[nodiscard]] bool interrupted() const { return interrupted_; }

  void perform_op(const Real* in, Real* out) const {
    ++products_;
    interrupted_ = true;
    for (Index i = 0; i < rows(); ++i) plain_[i] = in[i] / root_[i];
    run_.parallel_for(rows(), op_.graph().grain(), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        Real sum = 0;
        op_.graph().for_each_neighbor(i, [&](int j, double weight) { sum += weight * plain_[j]; });
        out[i] = (top - op_.diagonal(i)) * in[i] + sum / op_.mass(i) * root_[i];
      }
    });
    interrupted_ = false;
    Eigen::Map<Vector<Real>> image(out, rows());
    for (const Pair& pair : locked) image -= pair.vector.dot(image) * pair.vector;
    if (op_.nullity() == 0) return;
    Array<Real> means(op_.nullity(), 0);
    for (Index i = 0; i < rows(); ++i) means[op_.component(i)] += root_[i] * out[i];
    for (Index c = 0; c < means.size(); ++c) means[c] /= op_.component_share(c);
    for (Index i = 0; i < rows(); ++i) out[i] -= root_[i] * means[op_.component(i)];
  }

  struct Pair {
    Real value;
    Vector<Real> vector;
  };
  Array<Pair> locked;

 private:
  const Operator& op_;
  Run& run_;
  Vector<Real> root_;
  mutable Vector<Real> plain_;
  mutable int products_ = 0;
  mutable bool interrupted_ = false;
};

/// Locks the `count` lowest pairs not locked yet, each with a residual below `residual`.
template <class Real>
bool lock_lowest(FlippedOperator<Real>& flipped, Index count, Real residual, int budget,
                 Random& random) {
  const Index basis = std::min(flipped.rows(), std::max<Index>(2 * count + 1, 20));
  Spectra::SymEigsSolver<FlippedOperator<Real>> solver(flipped, count, basis);
  Vector<Real> start(flipped.rows());
  for (Real& entry : start) entry = random.uniform() - 0.5;
  solver.init(start.data());
  try {
    solver.compute(Spectra::SortRule::LargestAlge, 1 + budget / (basis - count),
                   residual / flipped.top);
  } catch (const std::runtime_error&) {
    if (flipped.interrupted()) throw;
    return false;  // Spectra broke down, as it may when few eigenvalues differ
  }
  if (solver.info() != Spectra::CompInfo::Successful) return false;
  const Vector<Real> values = solver.eigenvalues();
  const auto vectors = solver.eigenvectors();
  for (Index j = 0; j < count; ++j) {
    flipped.locked.push_back({flipped.top - values[j], vectors.col(j)});
  }
  return true;
}

/// Implicitly restarted Lanczos. Gives up when one search takes more than `budget` products.
template <class Real>
std::optional<Modes> lanczos_modes(const Operator& op, const Goal& goal, int budget, Run& run) {
  FlippedOperator<Real> flipped(op, run);
  auto& pairs = flipped.locked;
  Random random(run.options().seed);
  // An eigenvalue is within the residual of the truth, but the eigenvalues are not known yet.
  for (Real residual = std::max(0.02 * goal.tolerance, 1e-12);;) {
    pairs.clear();
    if (goal.wanted > 0 && !lock_lowest(flipped, goal.wanted, residual, budget, random)) {
      return std::nullopt;
    }
    // One start vector sees one copy of a repeated eigenvalue. Search again until nothing is lower.
    for (bool missed = true; missed;) {
      if (!lock_lowest(flipped, 1, residual, budget, random)) return std::nullopt;
      Index at = pairs.size() - 1;
      missed = goal.wanted > 0 && pairs[at].value < pairs[goal.wanted - 1].value - residual;
      for (; at > 0 && pairs[at].value < pairs[at - 1].value; --at) {
        std::swap(pairs[at], pairs[at - 1]);
      }
      if (missed) pairs.pop_back();
    }
    const Real allowed = std::max(goal.allowed_error<Real>(0, pairs[0].value), 1e-12);
    if (residual <= allowed) break;
    residual = std::max(std::min(allowed, residual) / 10, 1e-12);
  }
  Modes modes{.values = Eigen::VectorXd(goal.wanted + 1),
              .vectors = RowMatrix<double>(op.size(), goal.wanted + 1),
              .iterations = flipped.products()};
  for (Index j = 0; j <= goal.wanted; ++j) modes.values[j] = pairs[j].value;
  for (Index j = 0; j <= goal.wanted; ++j) {
    modes.vectors.col(j) = pairs[j].vector.cwiseQuotient(flipped.root());
  }
  return modes;
}

}  // namespace spectral::detail
