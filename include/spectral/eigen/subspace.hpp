#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "spectral/eigen/block.hpp"
#include "spectral/eigen/dense.hpp"

namespace spectral::detail {

/// Rows of coefficients that turn vectors with this Gram matrix into an orthonormal set. The first
/// `favoured` vectors go first; then the most independent one, until the rest is below `noise`.
inline RowMatrix<double> orthonormal_combinations(RowMatrix<double> gram, Index favoured,
                                                  double noise) {
  const Index n = gram.rows();
  const Eigen::VectorXd norms = gram.diagonal();
  RowMatrix<double> open = RowMatrix<double>::Identity(n, n);
  RowMatrix<double> basis(n, n);
  Array<int> left = sequence(n);
  Index rank = 0;
  const auto independence = [&](int j) {
    const double share = norms[j] > 0 ? gram(j, j) / norms[j] : 0;
    return share > noise && j < favoured ? 2.0 : share;
  };
  while (!left.empty()) {
    const auto best = std::max_element(
        left.begin(), left.end(), [&](int a, int b) { return independence(a) < independence(b); });
    const int pivot = *best;
    if (!(independence(pivot) > noise)) break;
    std::rotate(best, best + 1, left.end());
    left.pop_back();
    for (const int j : left) {
      const double overlap = gram(pivot, j) / gram(pivot, pivot);
      open.row(j) -= overlap * open.row(pivot);
      gram.row(j) -= overlap * gram.row(pivot);
    }
    basis.row(rank++) = open.row(pivot) / std::sqrt(gram(pivot, pivot));
  }
  return basis.topRows(rank);
}

/// A block of trial eigenvectors with their eigenvalues and residuals P x - value x.
template <class Real>
class Subspace {
 public:
  using Block = RowMatrix<Real>;

  /// Takes any block, and makes its columns the best that they span.
  Subspace(const Operator& op, Block start, Run& run)
      : op_(op), run_(run), x_(std::move(start)), residuals_(allocate<Real>(x_.rows(), x_.cols())) {
    restart();
  }

  Block& vectors() { return x_; }
  Block& residuals() { return residuals_; }
  [[nodiscard]] const Eigen::VectorXd& values() const { return values_; }
  [[nodiscard]] double top_value() const { return values_[rank_ - 1]; }
  /// False while some columns are fresh noise, because too few independent directions were left.
  [[nodiscard]] bool full_rank() const { return rank_ == x_.cols(); }

  /// To be called after the vectors were changed from outside.
  void restart() {
    values_ = Eigen::VectorXd::Zero(x_.cols());
    deflate(op_, x_, run_);
    update_residuals();
    const Array<const Block*> self(1, &x_);
    const Block coefficients = best_combinations(projections(self)).template cast<Real>();
    combine(self, coefficients, x_, nullptr);
    if (!full_rank()) return refill();
    // The residuals still hold P x, so turning them saves a product.
    combine(Array<const Block*>(1, &residuals_), coefficients, residuals_, nullptr);
    const Vector<Real> shifts = values_.cast<Real>();
    for_rows(x_, run_, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) subtract_values(shifts.data(), i, &residuals_(i, 0));
    });
  }

  /// Rayleigh-Ritz: moves to the best vectors in the span of the block and `directions`, which
  /// must be free of the null space. `step`, which may be one of them, receives the move.
  /// The columns `idle` of the directions are left out.
  void improve(std::initializer_list<const Block*> directions, Span<const int> idle = {},
               Block* step = nullptr) {
    Array<const Block*> parts(1, &x_);
    for (const Block* part : directions) {
      if (part->size() > 0) parts.push_back(part);
    }
    RowMatrix<double> projected = projections(parts);
    for (Index first = x_.cols(); first < projected.cols(); first += x_.cols()) {
      for (const int column : idle) projected(first + column, first + column) = 0;
    }
    const RowMatrix<double> coefficients = best_combinations(projected);
    if (step != nullptr && step->size() == 0) *step = allocate<Real>(x_.rows(), x_.cols());
    combine(parts, coefficients.cast<Real>(), x_, step);
    if (step != nullptr) deflate(op_, *step, run_);
    // Rounding lets the null space creep back in, but slowly.
    if (!full_rank() || ++steps_ % 4 == 0) return refill();
    update_residuals();
  }

  /// Ends the iteration.
  Modes modes(const Goal& goal, int iterations) {
    const int firm = std::min(goal.wanted, goal.relaxed(values_).firm);
    const Index count = std::min<Index>(goal.wanted + goal.spare, x_.cols());
    const Eigen::VectorXd squares = column_products(op_, residuals_, residuals_, run_);
    residuals_ = {};
    Modes found{.values = values_.head(count),
                .vectors = allocate<double>(x_.rows(), op_.nullity() + count),
                .residual = firm > 0 ? std::sqrt(squares.head(firm).maxCoeff()) : 0,
                .iterations = iterations,
                .relaxed = goal.wanted - firm};
    for_rows(x_, run_, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) std::copy_n(&x_(i, 0), count, &found.vectors(i, 0));
    });
    return found;
  }

 private:
  // Rows whose products are summed in `Real` before they are added in double.
  static constexpr Index batch = 256;

  void refill() {
    add_noise(op_, x_, rank_, ++refills_, run_);
    deflate(op_, x_, run_);
    update_residuals();
  }

  void subtract_values(const Real* shift, Index i, Real* image) const {
    for_columns(x_.cols(), [=, row = &x_(i, 0)](Index c) { image[c] -= shift[c] * row[c]; });
  }

  void update_residuals() {
    const Vector<Real> shifts = values_.cast<Real>();
    apply(op_, x_, residuals_, run_,
          [&](Index i, Real* out) { subtract_values(shifts.data(), i, out); });
  }

  // With S the parts side by side: the lower blocks of S' M S, above those of S' M P S, where the
  // residuals stand in for P x.
  RowMatrix<double> projections(const Array<const Block*>& parts) {
    const Index width = x_.cols();
    const Index total = width * parts.size();
    const RowMatrix<double> zero = RowMatrix<double>::Zero(2 * total, total);
    const Index grain = std::min(batch, op_.graph().grain());
    return run_.parallel_sum(x_.rows(), grain, zero,
                             [&](Index begin, Index end, RowMatrix<double>& sums) {
      const Index most = std::min(batch, end - begin);
      Block images(most * parts.size(), width);
      Block weighted(most, width);
      Block tile(width, width);
      for (Index first = begin; first < end; first += batch) {
        const Index rows = std::min(batch, end - first);
        for (Index j = 0; j < parts.size(); ++j) {
          if (j > 0) op_.apply(*parts[j], first, first + rows, &images(j * most, 0));
          for (Index i = 0; i < rows; ++i) {
            const auto share = static_cast<Real>(op_.share(first + i));
            const Real* row = &(*parts[j])(first + i, 0);
            Real* out = &weighted(i, 0);
            for_columns(width, [=](Index c) { out[c] = share * row[c]; });
          }
          const auto add = [&](const Real* right, Index top, Index left) {
            multiply(rows_of(weighted, 0, rows).transposed(), right, tile.data(), width);
            sums.block(top, left, width, width) += tile.template cast<double>();
          };
          for (Index i = 0; i <= j; ++i) {
            add(&(*parts[i])(first, 0), j * width, i * width);
            add(i == 0 ? &residuals_(first, 0) : &images(i * most, 0), total + j * width,
                i * width);
          }
        }
      }
    });
  }

  // Solves the projected problem. Sets the values and the rank, and returns a column per vector.
  RowMatrix<double> best_combinations(const RowMatrix<double>& projected) {
    const Index width = x_.cols();
    const Index total = projected.cols();
    RowMatrix<double> gram(total, total);
    RowMatrix<double> energy(total, total);
    for (Index i = 0; i < total; ++i) {
      for (Index j = 0; j <= i; ++j) {
        gram(i, j) = gram(j, i) = projected(i, j);
        energy(i, j) = energy(j, i) =
            projected(total + i, j) + (j < width ? values_[j] * gram(i, j) : 0);
      }
    }
    const RowMatrix<double> basis =
        orthonormal_combinations(gram, width, sizeof(Real) == sizeof(float) ? 1e-4 : 1e-7);
    rank_ = std::min(width, basis.rows());
    if (rank_ == 0) fail<ConvergenceError>("the eigensolver's trial vectors overflowed");
    const RowMatrix<double> half = product(strided(basis), strided(energy));
    const SymmetricEigen<double> ritz =
        symmetric_eigen(product(strided(half), strided(basis).transposed()));
    values_.setConstant(ritz.values[rank_ - 1]);
    values_.head(rank_) = ritz.values.head(rank_);
    RowMatrix<double> lowest = RowMatrix<double>::Zero(basis.rows(), width);
    lowest.leftCols(rank_) = ritz.vectors.leftCols(rank_);
    return product(strided(basis).transposed(), strided(lowest));
  }

  void combine(const Array<const Block*>& parts, const Block& coefficients, Block& result,
               Block* step) {
    const Index width = x_.cols();
    run_.parallel_for(x_.rows(), std::max<Index>(32, grain_for(width)),
                      [&](Index begin, Index end) {
      Block sum = Block::Zero(end - begin, width);
      Block term(end - begin, width);
      for (Index j = parts.size() - 1; j >= 0; --j) {
        if (j == 0 && step != nullptr) std::copy_n(sum.data(), sum.size(), &(*step)(begin, 0));
        multiply(rows_of(*parts[j], begin, end), &coefficients(j * width, 0), term.data(), width);
        sum += term;
      }
      std::copy_n(sum.data(), sum.size(), &result(begin, 0));
    });
  }

  const Operator& op_;
  Run& run_;
  Block x_;
  Block residuals_;
  Eigen::VectorXd values_;
  Index rank_ = 0;
  Index refills_ = 0;
  Index steps_ = 0;
};

}  // namespace spectral::detail
