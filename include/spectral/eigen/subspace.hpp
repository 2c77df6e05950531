#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "spectral/eigen/block.hpp"
#include "spectral/eigen/dense.hpp"
#include "spectral/eigen/orthonormal.hpp"

namespace spectral::detail {

/// A block of trial eigenvectors with their eigenvalues and residuals P x - value x.
template <class Real>
class Subspace {
 public:
  using Block = Vectors<Real>;
  using Small = detail::Block<Real>;
  using Square = detail::Block<double>;

  /// Takes any block, and makes its columns the best that they span.
  Subspace(const Operator& op, Block start, Run& run)
      : op_(op), run_(run), x_(std::move(start)), residuals_(x_.rows(), x_.cols()) {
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
    const Small coefficients = best_combinations(projections(self)).template cast<Real>();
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
      if (part->rows() > 0) parts.push_back(part);
    }
    Square projected = projections(parts);
    for (Index first = x_.cols(); first < projected.cols(); first += x_.cols()) {
      for (const int column : idle) projected(first + column, first + column) = 0;
    }
    const Square coefficients = best_combinations(projected);
    if (step != nullptr && step->rows() == 0) *step = Block(x_.rows(), x_.cols());
    combine(parts, coefficients.cast<Real>(), x_, step);
    if (step != nullptr) deflate(op_, *step, run_);
    if (!full_rank() || ++steps_ % steps_per_deflation == 0) return refill();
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
  // Rounding lets the null space creep back in, but slowly.
  static constexpr Index steps_per_deflation = 4;
  // A vector with less than this share of its square outside the others' span is rounding noise.
  static constexpr double noise = sizeof(Real) == sizeof(float) ? 1e-4 : 1e-7;
  // Rows in a task for each column, to outweigh clearing and adding up its sums.
  static constexpr Index rows_per_column = 8;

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
  Square projections(const Array<const Block*>& parts) {
    const Index width = x_.cols();
    const Index total = width * parts.size();
    const RowMatrix<double> zero = RowMatrix<double>::Zero(2 * total, total);
    const Index grain =
        std::min(round_up(rows_per_column * total, batch), op_.graph().grain(1) * parts.size());
    return run_.parallel_sum(x_.rows(), grain, zero,
                             [&](Index begin, Index end, RowMatrix<double>& sums) {
      const Index most = std::min(batch, end - begin);
      Small images(most * parts.size(), width);
      Small weighted(most, width);
      Small tile(width, width);
      for (Index first = begin; first < end; first += batch) {
        run_.advance();
        const Index rows = std::min(batch, end - first);
        for (Index j = 0; j < parts.size(); ++j) {
          if (j > 0) op_.apply<Real>(*parts[j], first, first + rows, &images(j * most, 0));
          for (Index i = 0; i < rows; ++i) {
            const auto share = static_cast<Real>(op_.share(first + i));
            const Real* row = &(*parts[j])(first + i, 0);
            Real* out = &weighted(i, 0);
            for_columns(width, [=](Index c) { out[c] = share * row[c]; });
          }
          const auto add = [&](const Real* right, Index top, Index left) {
            multiply(rows_of(weighted, 0, rows).transposed(), right, tile.data(), width);
            for (Index r = 0; r < width; ++r) {
              for_columns(width, [sum = &sums(top + r, left), term = &tile(r, 0)](Index c) {
                sum[c] += double{term[c]};
              });
            }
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
  Square best_combinations(const RowMatrix<double>& projected) {
    const Index width = x_.cols();
    const Index total = projected.cols();
    Square gram(total, total);
    Square energy(total, total);
    for (Index i = 0; i < total; ++i) {
      for (Index j = 0; j <= i; ++j) {
        gram(i, j) = gram(j, i) = projected(i, j);
        energy(i, j) = energy(j, i) =
            projected(total + i, j) + (j < width ? values_[j] * gram(i, j) : 0);
      }
    }
    const Square basis = orthonormal_combinations(gram, width, noise, run_);
    rank_ = std::min(width, basis.rows());
    if (rank_ == 0) fail<ConvergenceError>("the eigensolver's trial vectors overflowed");
    const Square half = product(strided(basis), strided(energy), run_);
    SymmetricEigen<double> ritz = symmetric_eigen<double>(
        product(strided(half), strided(basis).transposed(), run_), rank_, run_);
    for (Index j = 0; j < width; ++j) values_[j] = ritz.values[std::min(j, rank_ - 1)];
    Square lowest = with_columns(std::move(ritz.vectors), width);
    for (Index i = 0; i < lowest.rows(); ++i)
      std::fill_n(&lowest(i, 0) + rank_, width - rank_, 0.0);
    return product(strided(basis).transposed(), strided(lowest), run_);
  }

  void combine(const Array<const Block*>& parts, const Small& coefficients, Block& result,
               Block* step) {
    const Index width = x_.cols();
    run_.parallel_for(x_.rows(), round_up(grain_for(2 * width), 2 * lanes),
                      [&](Index begin, Index end) {
      Small sum(end - begin, width);
      Small term(end - begin, width);
      for (Index j = parts.size() - 1; j >= 0; --j) {
        const bool first = j == parts.size() - 1;
        if (j == 0 && step != nullptr) std::copy_n(sum.data(), sum.size(), &(*step)(begin, 0));
        multiply(parts[j]->slice(begin, end), &coefficients(j * width, 0),
                 (first ? sum : term).data(), width);
        if (!first) add_scaled(sum.data(), Real{1}, term.data(), sum.size());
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
