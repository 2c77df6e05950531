#pragma once

// The lowest eigenpairs of a dense symmetric matrix: Householder's reduction to a tridiagonal one,
// then implicit QL steps (Golub and Van Loan, section 8.3). Unlike Eigen's solver it keeps the
// transformations and applies them to the wanted vectors alone, on threads, and can be cancelled.

#include <algorithm>
#include <cmath>

#include "spectral/core/multiply.hpp"
#include "spectral/core/run.hpp"

namespace spectral::detail {

template <class Real>
struct SymmetricEigen {
  Vector<Real> values;  ///< Ascending.
  Block<Real> vectors;  ///< One a column.
};

class SymmetricSolver {
 public:
  SymmetricSolver(const RowMatrix<double>& lower, Run& run)
      : n_(lower.rows()),
        run_(run),
        rows_(n_, round_up(n_, lanes)),
        diagonal_(n_),
        beside_(n_, 0.0) {
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j <= i; ++j) {
        if (!is_finite(lower(i, j))) fail<ConvergenceError>("the dense eigenproblem overflowed");
        scale_ = std::max(scale_, std::abs(lower(i, j)));
      }
    }
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j <= i; ++j) rows_(i, j) = rows_(j, i) = lower(i, j) / scale_;
      std::fill(&rows_(i, 0) + n_, &rows_(i, 0) + rows_.cols(), 0.0);
    }
    reduce();
    for (Index first = 0; first < n_; ++first) isolate(first);
  }

  [[nodiscard]] SymmetricEigen<double> lowest(Index count) const {
    Array<std::pair<double, int>> order(n_);
    for (int i = 0; i < n_; ++i) order[i] = {diagonal_[i], i};
    std::sort(order.begin(), order.end());
    SymmetricEigen<double> pairs{Eigen::VectorXd(count), Block<double>(n_, count)};
    for (Index j = 0; j < count; ++j) pairs.values[j] = scale_ * order[j].first;
    run_.parallel_for(count, panel, [&](Index begin, Index end) {
      Array<double> vectors(n_ * panel, 0.0);
      for (Index j = begin; j < end; ++j) vectors[order[j].second * panel + j - begin] = 1;
      transform_back(vectors.data());
      for (Index i = 0; i < n_; ++i) {
        std::copy_n(&vectors[i * panel], end - begin, &pairs.vectors(i, begin));
      }
    });
    return pairs;
  }

 private:
  static constexpr Index panel = 32;      // vectors that are transformed together, in the cache
  static constexpr int most_sweeps = 60;  // for one eigenvalue, which takes two on average
  static constexpr double tiny = 1e-140;  // the least number whose square is safe
  static constexpr double epsilon = 0x1p-52;
  static constexpr double least_size = 1e-3;  // the reduction has left more rounding than this does

  struct Turn {
    double cosine;
    double sine;
  };
  /// Rotations of the rows (last - 1, last), (last - 2, last - 1) and so on.
  struct Sweep {
    Index last;
    Array<Turn> turns;
  };

  // Step k reflects by I - u u', and leaves u in row k. One pass over the other rows finishes the
  // step before, A - v w' - w v', and starts this one, A u.
  void reduce() {
    const Index width = rows_.cols();
    Array<double> v(width, 0.0);
    Array<double> w(width, 0.0);
    Array<double> image(width, 0.0);
    for (Index k = 0; k < n_; ++k) {
      double* u = &rows_(k, 0);
      for (Index j = k; j < n_; ++j) u[j] -= v[k] * w[j] + w[k] * v[j];
      diagonal_[k] = u[k];
      std::fill_n(u, k + 1, 0.0);
      if (k + 1 == n_) break;
      beside_[k] = make_reflector(u + k + 1, n_ - k - 1);
      const Index first = (k + 1) / lanes * lanes;
      run_.parallel_for(n_ - k - 1, grain_for(width / lanes), [&](Index begin, Index end) {
        update_rows(k + 1 + begin, k + 1 + end, first, v.data(), w.data(), u, image.data());
      });
      double overlap = 0;
      for (Index j = k + 1; j < n_; ++j) overlap += u[j] * image[j];
      std::copy_n(u, width, v.data());
      for (Index j = k + 1; j < n_; ++j) w[j] = image[j] - overlap / 2 * u[j];
    }
  }

  // Turns x into the u that reflects it onto the first axis, and returns where it lands.
  static double make_reflector(double* x, Index size) {
    double tail = 0;
    for (Index j = 1; j < size; ++j) tail += x[j] * x[j];
    if (tail < tiny * tiny) {
      const double head = x[0];
      std::fill_n(x, size, 0.0);
      return head;
    }
    const double length = std::copysign(std::sqrt(x[0] * x[0] + tail), x[0]);
    x[0] += length;
    const double factor = 1 / std::sqrt(length * x[0]);
    for (Index j = 0; j < size; ++j) x[j] *= factor;
    return -length;
  }

  void update_rows(Index begin, Index end, Index first, const double* v, const double* w,
                   const double* u, double* image) {
    with_widest_vectors([=, rows = rows_.data(), width = rows_.cols()](auto) {
      for (Index i = begin; i < end; ++i) {
        std::array<double, lanes> sums{};
        const double vi = v[i];
        const double wi = w[i];
        for (Index at = first; at < width; at += lanes) {
          for_columns(lanes, [&, row = rows + i * width + at](Index c) SPECTRAL_INLINE_LAMBDA {
            row[c] -= vi * w[at + c] + wi * v[at + c];
            sums.data()[c] += row[c] * u[at + c];
          });
        }
        image[i] = ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
                   ((sums[1] + sums[5]) + (sums[3] + sums[7]));
      }
    });
  }

  // Sweeps until nothing stands beside the diagonal entry `first`.
  void isolate(Index first) {
    const auto negligible = [&](Index i, int count) {
      const double size = std::abs(diagonal_[i]) + std::abs(diagonal_[i + 1]);
      // Among many copies of a value, sweeps can stall at the rounding of the whole matrix.
      return std::abs(beside_[i]) <= epsilon * (size + (2 * count > most_sweeps ? 1 : least_size));
    };
    run_.advance();
    for (int count = 0; count < most_sweeps; ++count) {
      Index last = first;
      while (last + 1 < n_ && !negligible(last, count)) ++last;
      if (last == first) return;
      sweeps_.push_back({last, sweep(first, last)});
    }
    fail<ConvergenceError>("the dense eigensolver did not converge");
  }

  // One QL step with Wilkinson's shift, which chases a bulge from `last` up to `first`.
  Array<Turn> sweep(Index first, Index last) {
    double* d = diagonal_.data();
    double* e = beside_.data();
    const double half = (d[first + 1] - d[first]) / (2 * e[first]);
    double chased =
        d[last] - d[first] + e[first] / (half + std::copysign(std::sqrt(half * half + 1), half));
    Array<Turn> turns;
    turns.reserve(last - first);
    Turn turn{1, 1};
    double moved = 0;
    Index i = last;
    for (; i > first; --i) {
      const double bulge = turn.sine * e[i - 1];
      const double kept = turn.cosine * e[i - 1];
      const double length = std::sqrt(bulge * bulge + chased * chased);
      if (length < tiny) {  // the matrix has come apart here
        chased = 0;
        break;
      }
      e[i] = length;
      turn = {chased / length, bulge / length};
      turns.push_back(turn);
      const double below = d[i] - moved;
      const double mixed = (d[i - 1] - below) * turn.sine + 2 * turn.cosine * kept;
      moved = turn.sine * mixed;
      d[i] = below + moved;
      chased = turn.cosine * mixed - kept;
    }
    d[i] -= moved;
    e[i] = chased;
    e[last] = 0;
    return turns;
  }

  // Undoes the rotations and then the reflections, the last first, on the rows of a panel.
  void transform_back(double* y) const {
    for (Index s = sweeps_.size() - 1; s >= 0; --s) {
      if (s % 256 == 0) run_.advance();
      with_widest_vectors(
          [y, last = sweeps_[s].last, turns = Span<const Turn>(sweeps_[s].turns)](auto) {
        for (Index t = turns.size() - 1; t >= 0; --t) {
          for_columns(panel, [turn = turns[t], row = y + (last - 1 - t) * panel](Index c)
                                 SPECTRAL_INLINE_LAMBDA {
            const double upper = row[c];
            const double lower = row[panel + c];
            row[c] = turn.cosine * upper + turn.sine * lower;
            row[panel + c] = turn.cosine * lower - turn.sine * upper;
          });
        }
      });
    }
    for (Index k = n_ - 2; k >= 0; --k) {
      if (k % 256 == 0) run_.advance();
      with_widest_vectors([y, k, n = n_, u = &rows_(k, 0)](auto) {
        std::array<double, panel> overlaps{};
        for (Index i = k + 1; i < n; ++i) add_scaled(overlaps.data(), u[i], y + i * panel, panel);
        for (Index i = k + 1; i < n; ++i) add_scaled(y + i * panel, -u[i], overlaps.data(), panel);
      });
    }
  }

  Index n_;
  Run& run_;
  Block<double> rows_;
  Array<double> diagonal_;
  Array<double> beside_;
  Array<Sweep> sweeps_;
  double scale_ = tiny * tiny;
};

/// The lowest `count` eigenpairs of a symmetric matrix, given by its lower triangle. O(n^3) time
/// and about 30 n^2 bytes.
template <class Real>
SymmetricEigen<Real> symmetric_eigen(const RowMatrix<Real>& matrix, Index count, Run& run) {
  return SymmetricSolver(matrix, run).lowest(count);
}

/// All of them, on the calling thread.
template <class Real>
SymmetricEigen<Real> symmetric_eigen(const RowMatrix<Real>& matrix) {
  const Options options{.threads = 1};
  Run run(options);
  return symmetric_eigen(matrix, matrix.rows(), run);
}

}  // namespace spectral::detail
