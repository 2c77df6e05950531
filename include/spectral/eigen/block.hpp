#pragma once

// Operations on blocks of trial vectors.

#include "spectral/core/random.hpp"
#include "spectral/eigen/operator.hpp"
#include "spectral/eigen/vectors.hpp"

namespace spectral::detail {

/// Runs `work(begin, end)` on ranges of a block's rows, for work that does not read the graph.
template <class Real>
void for_rows(const Vectors<Real>& block, Run& run, Callback<void(Index, Index)> work) {
  constexpr Index columns_per_operation = 4;  // in the narrowest vectors
  run.parallel_for(block.rows(), grain_for(block.cols() / columns_per_operation), work);
}

template <class Real>
Vectors<Real> zeros(Index rows, Index cols, Run& run) {
  Vectors<Real> block(rows, cols);
  for_rows(block, run, [&](Index begin, Index end) {
    std::fill_n(&block(begin, 0), (end - begin) * cols, Real{0});
  });
  return block;
}

/// Sets `out` to P x and lets `finish(i, row of out)` rework each row while it is in the cache.
template <class Real, class Finish>
void apply(const Operator& op, const Vectors<Real>& x, Vectors<Real>& out, Run& run,
           const Finish& finish) {
  run.parallel_for(x.rows(), op.graph().grain(), [&](Index begin, Index end) {
    op.apply<Real>(x, begin, end, &out(begin, 0));
    for (Index i = begin; i < end; ++i) finish(i, &out(i, 0));
  });
}

/// The inner product of each column of `a` with the same column of `b`.
template <class Real>
Eigen::VectorXd column_products(const Operator& op, const Vectors<Real>& a, const Vectors<Real>& b,
                                Run& run) {
  const Eigen::VectorXd zero = Eigen::VectorXd::Zero(a.cols());
  return run.parallel_sum(a.rows(), grain_for(a.cols()), zero,
                          [&](Index begin, Index end, Eigen::VectorXd& sums) {
    double* sum = sums.data();
    for (Index i = begin; i < end; ++i) {
      const double share = op.share(i);
      const Real* left = &a(i, 0);
      const Real* right = &b(i, 0);
      for_columns(a.cols(), [=](Index c) { sum[c] += share * double{left[c]} * double{right[c]}; });
    }
  });
}

/// Removes the null space exactly, by subtracting each component's mean.
template <class Real>
void deflate(const Operator& op, Vectors<Real>& x, Run& run) {
  if (op.nullity() == 0) return;
  const RowMatrix<double> zero = RowMatrix<double>::Zero(op.nullity(), x.cols());
  const RowMatrix<double> totals = run.parallel_sum(
      x.rows(), grain_for(x.cols()), zero, [&](Index begin, Index end, RowMatrix<double>& sums) {
    for (Index i = begin; i < end; ++i) {
      const double share = op.share(i);
      const Real* row = &x(i, 0);
      double* sum = &sums(op.component(i), 0);
      for_columns(x.cols(), [=](Index c) { sum[c] += share * double{row[c]}; });
    }
  });
  RowMatrix<Real> means(totals.rows(), totals.cols());
  for (Index i = 0; i < means.size(); ++i) {
    means(i) = static_cast<Real>(totals(i) / op.component_share(i / means.cols()));
  }
  for_rows(x, run, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      Real* row = &x(i, 0);
      const Real* mean = &means(op.component(i), 0);
      for_columns(x.cols(), [=](Index c) { row[c] -= mean[c]; });
    }
  });
}

/// Adds to the columns from `first` on a noise of about unit length that favours no eigenvector.
template <class Real>
void add_noise(const Operator& op, Vectors<Real>& x, Index first, Index attempt, Run& run) {
  if (first >= x.cols()) return;
  const std::uint64_t seed = Random(run.options().seed, attempt).bits();
  for_rows(x, run, [&](Index begin, Index end) {
    Random random(seed, begin);
    for (Index i = begin; i < end; ++i) {
      constexpr double spread = 3;  // about sqrt(12), as a uniform number has the variance 1 / 12
      const double scale = spread / std::sqrt(op.share(i) * op.size());
      for (Index c = first; c < x.cols(); ++c) {
        x(i, c) += static_cast<Real>((random.uniform() - 0.5) * scale);
      }
    }
  });
}

}  // namespace spectral::detail
