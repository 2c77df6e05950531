#pragma once

#include <algorithm>
#include <optional>

#include "spectral/core/random.hpp"
#include "spectral/eigen/block.hpp"
#include "spectral/eigen/goal.hpp"
#include "spectral/eigen/spectra.hpp"
#include "spectral/eigen/symmetric.hpp"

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
  [[nodiscard]] const Array<Real>& root() const { return root_; }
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
    for (const Pair& pair : locked) {
      const Real* vector = pair.vector.data();
      const Real overlap = std::transform_reduce(out, out + rows(), vector, Real{0});
      for_each_index(rows(), [=](Index i) { out[i] -= overlap * vector[i]; });
    }
    if (op_.nullity() == 0) return;
    Array<Real> means(op_.nullity(), 0);
    for (Index i = 0; i < rows(); ++i) means[op_.component(i)] += root_[i] * out[i];
    for (Index c = 0; c < means.size(); ++c) means[c] /= op_.component_share(c);
    for (Index i = 0; i < rows(); ++i) out[i] -= root_[i] * means[op_.component(i)];
  }

  struct Pair {
    Real value;
    Array<Real> vector;
  };
  Array<Pair> locked;

 private:
  const Operator& op_;
  Run& run_;
  Array<Real> root_;
  mutable Array<Real> plain_;
  mutable int products_ = 0;
  mutable bool interrupted_ = false;
};

/// Spectra's own `eigenvectors` takes a matrix product, for which Eigen would open an OpenMP
/// region.
template <class Real>
struct LanczosSearch : Spectra::SymEigsSolver<FlippedOperator<Real>> {
  using Spectra::SymEigsSolver<FlippedOperator<Real>>::SymEigsSolver;

  /// Appends the lowest `count` Ritz pairs of P to those locked.
  void lock(Index count, FlippedOperator<Real>& flipped, Run& run) const {
    const auto& basis = this->m_fac.matrix_V();
    static_assert(!std::remove_cvref_t<decltype(basis)>::IsRowMajor,
                  "spectral: with EIGEN_DEFAULT_TO_ROW_MAJOR, include spectral before Spectra");
    const auto& tridiagonal = this->m_fac.matrix_H();
    Block<Real> projected(basis.cols(), basis.cols());
    for (Index i = 0; i < projected.rows(); ++i) {
      for (Index j = 0; j <= i; ++j) projected(i, j) = j + 1 < i ? 0 : -tridiagonal(i, j);
    }
    const SymmetricEigen<Real> ritz = symmetric_eigen<Real>(projected, count, run);
    const Block<Real> vectors = product<Real>(
        {basis.data(), basis.rows(), basis.cols(), 1, basis.rows()}, strided(ritz.vectors), run);
    for (Index j = 0; j < count; ++j) {
      Array<Real> vector(vectors.rows());
      for (Index i = 0; i < vector.size(); ++i) vector[i] = vectors(i, j);
      flipped.locked.push_back({flipped.top + ritz.values[j], std::move(vector)});
    }
  }
};

/// Locks the `count` lowest pairs not locked yet, each with a residual below `residual`.
template <class Real>
bool lock_lowest(FlippedOperator<Real>& flipped, Index count, Real residual, int budget,
                 Random& random, Run& run) {
  constexpr Index least_basis = 20;  // ARPACK's advice, as is twice the count
  const Index basis = std::min(flipped.rows(), std::max(2 * count + 1, least_basis));
  // Spectra holds the basis, a copy while it restarts, a few vectors and a few square matrices.
  const Reservation held(static_cast<double>((2 * basis + 8) * (flipped.rows() + 3 * basis)) *
                         sizeof(Real));
  LanczosSearch<Real> solver(flipped, count, basis);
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
  solver.lock(count, flipped, run);
  return true;
}

/// Implicitly restarted Lanczos. Gives up when one search takes more than `budget` products.
template <class Real>
std::optional<Modes> lanczos_modes(const Operator& op, const Goal& goal, int budget, Run& run) {
  constexpr double usual_value = 0.02;      // a guess at the lowest eigenvalue, for the first try
  constexpr double least_residual = 1e-12;  // that rounding allows
  constexpr double tightening = 10;         // so that a second try is seldom followed by a third
  FlippedOperator<Real> flipped(op, run);
  auto& pairs = flipped.locked;
  Random random(run.options().seed);
  // An eigenvalue is within the residual of the truth, but the eigenvalues are not known yet.
  for (Real residual = std::max(usual_value * goal.tolerance, least_residual);;) {
    pairs.clear();
    if (goal.wanted > 0 && !lock_lowest(flipped, goal.wanted, residual, budget, random, run)) {
      return std::nullopt;
    }
    // One start vector sees one copy of a repeated eigenvalue. Search again until nothing is lower.
    for (bool missed = true; missed;) {
      if (!lock_lowest(flipped, 1, residual, budget, random, run)) return std::nullopt;
      Index at = pairs.size() - 1;
      missed = goal.wanted > 0 && pairs[at].value < pairs[goal.wanted - 1].value - residual;
      for (; at > 0 && pairs[at].value < pairs[at - 1].value; --at) {
        std::swap(pairs[at], pairs[at - 1]);
      }
      if (missed) pairs.pop_back();
    }
    const Real allowed = std::max(goal.allowed_error<Real>(0, pairs[0].value), least_residual);
    if (residual <= allowed) break;
    residual = std::max(std::min(allowed, residual) / tightening, least_residual);
  }
  Modes modes{.values = Eigen::VectorXd(goal.wanted + 1),
              .vectors = Block<double>(op.size(), goal.wanted + 1),
              .iterations = flipped.products()};
  for (Index j = 0; j <= goal.wanted; ++j) modes.values[j] = pairs[j].value;
  for (Index j = 0; j <= goal.wanted; ++j) {
    for (Index i = 0; i < op.size(); ++i)
      modes.vectors(i, j) = pairs[j].vector[i] / flipped.root()[i];
  }
  return modes;
}

}  // namespace spectral::detail
