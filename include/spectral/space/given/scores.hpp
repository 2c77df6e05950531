#pragma once

// Reads a matrix of similarities C as dot products: d(i, j)^2 = C(i, i) + C(j, j) - 2 C(i, j).

#include "spectral/space/distinct.hpp"
#include "spectral/space/neighbor_table.hpp"

namespace spectral::detail {

/// Checked similarities, with a diagonal that makes distances of them.
template <class Scalar>
class Scores {
 public:
  /// Keeps the caller's diagonal unless it is missing or odd.
  Scores(const Dense<Scalar>& matrix, Run& run) : matrix_(matrix) {
    if (matrix.rows != matrix.cols) {
      fail("the similarity matrix is ", matrix.rows, " x ", matrix.cols, "; it must be square");
    }
    if (matrix.col_step > matrix.row_step) std::swap(matrix_.row_step, matrix_.col_step);
    check_entries(matrix, run);
    bool given = true;
    for (Index i = 0; i < size(); ++i) {
      selves_.push_back(matrix_(i, i));
      given = given && is_within(selves_[i], -largest, largest);
    }
    if (given && find_copies(run)) return;
    selves_ = Array<double>(size(), least_self());
    find_copies(run);
  }

  [[nodiscard]] Index size() const { return matrix_.rows; }
  [[nodiscard]] const Distinct& distinct() const { return distinct_; }
  /// Differences below this are the rounding of the entries.
  [[nodiscard]] double rounding() const {
    return 16 * double{std::numeric_limits<Scalar>::epsilon()} * std::max(high_, -low_);
  }

  /// The squared distance, which rounding may make negative. Symmetric to the last bit.
  [[nodiscard]] double square(Index i, Index j) const {
    return i == j ? 0 : (selves_[i] + selves_[j]) - 2 * entry(i, j);
  }

 private:
  static constexpr double largest = 1e290;

  [[nodiscard]] double entry(Index i, Index j) const {
    return matrix_(std::min(i, j), std::max(i, j));
  }
  [[nodiscard]] double slack() const { return 1e-4 * (high_ - low_) + rounding(); }

  void check_entries(const Dense<Scalar>& matrix, Run& run) {
    constexpr Index band = 64;
    struct ScoreRange {
      double low = largest;
      double high = -largest;
      double skew = 0;
      Index i = 0;
      Index j = 0;
    };
    Array<ScoreRange> bands(divide_up(size(), band), ScoreRange{});
    run.parallel_for(size(), band, [&](Index begin, Index end) {
      ScoreRange seen;
      for (Index j = 0; j < end; ++j) {
        for (Index i = std::max(j + 1, begin); i < end; ++i) {
          const double below = checked_entry(matrix, i, j);
          const double skew = std::abs(below - checked_entry(matrix, j, i));
          if (skew > seen.skew) seen = {seen.low, seen.high, skew, i, j};
          seen.low = std::min(seen.low, below);
          seen.high = std::max(seen.high, below);
        }
      }
      bands[begin / band] = seen;
    });
    for (const ScoreRange& seen : bands) {
      low_ = std::min(low_, seen.low);
      high_ = std::max(high_, seen.high);
    }
    if (size() == 1) low_ = high_ = 0;
    for (const auto [low, high, skew, i, j] : bands) {
      if (skew <= slack()) continue;
      fail("similarity (", i, ", ", j, ") is ", matrix(i, j), " but (", j, ", ", i, ") is ",
           matrix(j, i), "; the matrix must be symmetric");
    }
  }

  static double checked_entry(const Dense<Scalar>& matrix, Index i, Index j) {
    const double value = matrix(i, j);
    if (!is_within(value, -largest, largest)) {
      fail("similarity (", i, ", ", j, ") is ", value, "; off the diagonal it must be finite, and ",
           largest, " at most in size");
    }
    return value;
  }

  // False if the diagonal is odd: it makes a square negative, puts rows that differ at distance 0,
  // or is so large that it drowns the other entries.
  bool find_copies(Run& run) {
    constexpr double drowned = 1000;
    Array<std::pair<double, int>> nearest(size(), {4 * largest, 0});  // among the later rows
    run.parallel_for(size() - 1, 64, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        std::pair<double, int> best = nearest[i];
        for (auto j = static_cast<int>(i + 1); j < size(); ++j) {
          if (square(i, j) < best.first) best = {square(i, j), j};
        }
        nearest[i] = best;
      }
    });
    const double least = std::min_element(nearest.begin(), nearest.end())->first;
    bool sound = least >= -slack() && (least <= drowned * (high_ - low_) || high_ == low_);
    distinct_ = Distinct::all(size());
    for (auto i = static_cast<int>(size()) - 2; i >= 0; --i) {
      const auto [squared, j] = nearest[i];
      if (squared > rounding()) continue;
      const bool copy = rows_agree(i, j);
      if (copy) distinct_.point_of_row[i] = distinct_.point_of_row[j];
      sound = sound && copy;
    }
    distinct_.rows.resize(renumber(distinct_.point_of_row, size()));
    distinct_ = in_row_order(std::move(distinct_));
    return sound;
  }

  [[nodiscard]] bool rows_agree(Index i, Index j) const {
    const double close = 0.01 * (high_ - low_) + rounding();
    for (Index k = 0; k < size(); ++k) {
      if (k != i && k != j && std::abs(square(i, k) - square(j, k)) > close) return false;
    }
    return true;
  }

  // The least common diagonal under which a sample of the rows could be points in a Euclidean
  // space (Roth et al., 2003). For cosines that is about 1, the value that was left out.
  [[nodiscard]] double least_self() const {
    const Array<int> sample = Random(0).sample(size(), 128);
    double low = high_;
    double high = high_ + (high_ - low_);
    for (int step = 0; step < 12; ++step) {
      const double middle = (low + high) / 2;
      (is_euclidean(sample, middle) ? high : low) = middle;
    }
    return low;
  }

  // Whether the dot products about the first point have a Cholesky factor.
  [[nodiscard]] bool is_euclidean(Span<const int> sample, double self) const {
    const auto half_square = [&](Index a, Index b) {
      return a == b ? 0 : self - entry(sample[a], sample[b]);
    };
    RowMatrix<double> factor(sample.size(), sample.size());
    for (Index a = 1; a < sample.size(); ++a) {
      for (Index b = 1; b <= a; ++b) {
        double rest = half_square(0, a) + half_square(0, b) - half_square(a, b);
        for (Index t = 1; t < b; ++t) rest -= factor(a, t) * factor(b, t);
        if (a == b && rest <= 0) return false;
        factor(a, b) = a == b ? std::sqrt(rest) : rest / factor(b, b);
      }
    }
    return true;
  }

  Dense<Scalar> matrix_;
  double low_ = largest;  // of the entries off the diagonal
  double high_ = -largest;
  Array<double> selves_;
  Distinct distinct_;
};

}  // namespace spectral::detail
