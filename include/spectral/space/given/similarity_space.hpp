#pragma once

#include "spectral/space/given/scores.hpp"
#include "spectral/space/source.hpp"

namespace spectral::detail {

/// The points behind a matrix of similarities, about their mean: a Cholesky factor of their dot
/// products, with the largest pivots first. It is exact if they span few enough dimensions, and
/// otherwise their projection on as many as take O(n^2) time.
template <class Scalar>
class ScoreFactor {
 public:
  ScoreFactor(const Scores<Scalar>& scores, Run& run) : scores_(scores), n_(scores.size()) {
    const auto affordable = static_cast<Index>(std::sqrt(100 * static_cast<double>(n_)));
    const Index most = std::min(n_, std::max<Index>(256, affordable));
    factor_ = allocate<double>(n_, most);
    center();
    while (rank_ < most && extend(std::min(batch, most - rank_), run)) run.advance();
  }

  [[nodiscard]] Dense<double> points() const { return owning<double>(factor_.leftCols(rank_)); }

 private:
  static constexpr Index batch = 32;

  // The origin is the mean of a sample.
  void center() {
    const Array<int> sample = Random(0).sample(n_, 64);
    const auto share = 1 / static_cast<double>(sample.size());
    lengths_ = Array<double>(n_, 0.0);
    for (const int s : sample) {
      for (Index i = 0; i < n_; ++i) lengths_[i] += share * scores_.square(s, i);
    }
    double spread = 0;
    for (const int s : sample) spread += share * lengths_[s] / 2;
    for (double& length : lengths_) length -= spread;
    rest_ = lengths_;
  }

  // Adds up to `count` columns, and returns whether any. What is left of a squared length cannot
  // truly be negative, so the most negative tells the size of the errors, and where to stop.
  bool extend(Index count, Run& run) {
    Array<int> pivots = sequence(n_);
    std::partial_sort(pivots.begin(), pivots.begin() + count, pivots.end(), [&](int a, int b) {
      return rest_[a] != rest_[b] ? rest_[a] > rest_[b] : a < b;
    });
    const double noise = 4 * (scores_.rounding() - std::min(0.0, *std::ranges::min_element(rest_)));
    const double least = std::max(noise, rest_[pivots[0]] / 8);
    if (rest_[pivots[0]] <= least) return false;

    RowMatrix<double> known = RowMatrix<double>::Zero(rank_, batch);
    for (Index p = 0; p < count; ++p) {
      for (Index t = 0; t < rank_; ++t) known(t, p) = factor_(pivots[p], t);
    }
    Block<double> left = allocate<double>(n_, batch);
    run.parallel_for(n_, 128, [&](Index begin, Index end) {
      multiply<double>({&factor_(begin, 0), end - begin, rank_, factor_.cols(), 1}, known.data(),
                       &left(begin, 0), batch);
      for (Index p = 0; p < count; ++p) {
        for (Index i = begin; i < end; ++i) left(i, p) = dot(pivots[p], i) - left(i, p);
      }
    });
    // The pivots' own rows come first, as the others are solved against them.
    Array<Index> taken;
    const auto solve = [&](Index i, Index columns) {
      double* row = &factor_(i, rank_);
      double rest = rest_[i];
      for (Index c = 0; c < columns; ++c) {
        double sum = left(i, taken[c]);
        for (Index t = 0; t < c; ++t) sum -= row[t] * corner_(c, t);
        row[c] = sum / corner_(c, c);
        rest -= row[c] * row[c];
      }
      return rest;
    };
    for (Index p = 0; p < count; ++p) {
      const double rest = solve(pivots[p], taken.size());
      if (rest <= least) continue;
      std::copy_n(&factor_(pivots[p], rank_), taken.size(), &corner_(taken.size(), 0));
      corner_(taken.size(), taken.size()) = std::sqrt(rest);
      taken.push_back(p);
    }
    run.parallel_for(n_, 128, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) rest_[i] = solve(i, taken.size());
    });
    rank_ += taken.size();
    return true;
  }

  [[nodiscard]] double dot(Index i, Index j) const {
    return (lengths_[i] + lengths_[j] - scores_.square(i, j)) / 2;
  }

  const Scores<Scalar>& scores_;
  Index n_;
  Array<double> lengths_;  // squared
  Array<double> rest_;     // the part of them that the factor lacks
  Block<double> factor_;
  Index rank_ = 0;
  RowMatrix<double> corner_{batch, batch};  // the new columns, at their pivots
};

/// Distances come from the similarities themselves. The coordinates only serve means of points.
template <class Scalar>
class SimilaritySpace final : public CoordinateSpace<double> {
 public:
  SimilaritySpace(std::shared_ptr<const Scores<Scalar>> scores, Dense<double> points,
                  Array<int> rows)
      : CoordinateSpace(std::move(points), std::move(rows)), scores_(std::move(scores)) {}

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& /*run*/) const override {
    return std::make_shared<SimilaritySpace>(scores_, points(), std::move(rows));
  }

  void distances(int i, Span<const int> others, double* out) const override {
    const Scores<Scalar>& scores = *scores_;
    for (const int j : others)
      *out++ = std::sqrt(std::max(0.0, scores.square(rows()[i], rows()[j])));
  }

 private:
  std::shared_ptr<const Scores<Scalar>> scores_;
};

template <class Scalar>
Source open_similarities(const Dense<Scalar>& matrix, Run& run) {
  const auto scores = std::make_shared<const Scores<Scalar>>(matrix, run);
  const Distinct& distinct = scores->distinct();
  return {std::make_shared<SimilaritySpace<Scalar>>(
              scores, ScoreFactor<Scalar>(*scores, run).points(), distinct.rows),
          distinct.point_of_row};
}

}  // namespace spectral::detail
