#pragma once

// The steps of k-means, for labelling an embedding and for cutting points into cells.

#include <algorithm>
#include <limits>

#include "spectral/core/groups.hpp"
#include "spectral/core/multiply.hpp"
#include "spectral/core/random.hpp"
#include "spectral/core/run.hpp"

namespace spectral::detail {

/// Centres laid out so that one product compares a batch of rows with all of them.
class Centers {
 public:
  /// Rows that are compared at once, so that their products stay in the cache.
  static constexpr Index batch = 64;

  /// A row's nearest centre, and its squared distances to the nearest two less its squared norm.
  struct Match {
    int center;
    float best;
    float second;
  };

  explicit Centers(const RowMatrix<float>& centers)
      : columns_(padded(strided(centers).transposed())), norms_(centers.rows()) {
    columns_ *= -2;
    for (Index c = 0; c < centers.rows(); ++c) norms_[c] = centers.row(c).squaredNorm();
  }

  /// Calls `use(r, match)` for each row r of `rows`.
  template <class Use>
  void match(const Strided<float>& rows, const Use& use) const {
    Block<float> products(batch, columns_.cols());
    for (Index first = 0; first < rows.rows; first += batch) {
      const Index count = std::min(batch, rows.rows - first);
      multiply({rows.data + first * rows.row_step, count, rows.cols, rows.row_step, rows.col_step},
               columns_.data(), products.data(), products.cols());
      std::fill(&products(0, 0) + count * products.cols(), products.data() + products.size(), 0.0F);
      const Matches found = nearest_two(products, count);
      for (Index r = 0; r < count; ++r) {
        use(first + r, Match{found.center.data()[r], found.best.data()[r], found.second.data()[r]});
      }
    }
  }

 private:
  struct Matches {
    std::array<int, batch> center;
    std::array<float, batch> best;
    std::array<float, batch> second;
  };

  // Each lane follows one row, so no branch depends on a score.
  [[nodiscard]] Matches nearest_two(const RowMatrix<float>& products, Index count) const {
    Matches result{};
    with_widest_vectors([&, width = products.cols(), data = products.data()](auto) {
      Matches found{};
      found.best.fill(std::numeric_limits<float>::max());
      found.second = found.best;
      for (int c = 0; c < norms_.size(); ++c) {
        for_columns(round_up(count, lanes), [&, norm = norms_[c]](Index r) SPECTRAL_INLINE_LAMBDA {
          const float score = norm + data[r * width + c];
          const float best = found.best.data()[r];
          const float second = found.second.data()[r];
          const float loser = score > best ? score : best;
          found.center.data()[r] += (c - found.center.data()[r]) & -static_cast<int>(score < best);
          found.second.data()[r] = loser < second ? loser : second;
          found.best.data()[r] = score < best ? score : best;
        });
      }
      result = found;
    });
    return result;
  }

  Block<float> columns_;
  Array<float> norms_;
};

/// Rows per task when each is compared with `count` centres.
inline Index matching_grain(const RowMatrix<float>& rows, Index count) {
  return std::max(Centers::batch, grain_for(count * (1 + rows.cols() / (2 * lanes))));
}

/// Gives each row its nearest centre, and returns how many rows changed.
inline Index assign(const RowMatrix<float>& rows, const RowMatrix<float>& centers,
                    Array<int>& labels, Run& run) {
  const Centers table(centers);
  return run.parallel_sum(rows.rows(), matching_grain(rows, centers.rows()), Index{0},
                          [&](Index begin, Index end, Index& changed) {
    table.match(rows_of(rows, begin, end), [&](Index r, const Centers::Match& match) {
      changed += std::exchange(labels[begin + r], match.center) != match.center ? 1 : 0;
    });
  });
}

/// Moves each centre to the weighted mean of its rows. A centre without rows stays where it is.
/// Empty `weights` count every row once.
inline void move_to_means(const RowMatrix<float>& rows, Span<const double> weights,
                          const Array<int>& labels, RowMatrix<float>& centers, Run& run) {
  const Index width = rows.cols();
  constexpr Index rows_per_center = 8;  // in a task, to outweigh clearing and adding up its sums
  const RowMatrix<double> zero = RowMatrix<double>::Zero(centers.rows(), width + 1);
  const RowMatrix<double> totals =
      run.parallel_sum(rows.rows(), rows_per_center * centers.rows() + grain_for(width), zero,
                       [&](Index begin, Index end, RowMatrix<double>& sums) {
    for (Index i = begin; i < end; ++i) {
      const double weight = weights.empty() ? 1 : weights[i];
      double* sum = &sums(labels[i], 0);
      const float* row = &rows(i, 0);
      for_each_index(width, [=](Index j) { sum[j] += weight * double{row[j]}; });
      sum[width] += weight;
    }
  });
  for (Index c = 0; c < centers.rows(); ++c) {
    for (Index j = 0; j < width && totals(c, width) > 0; ++j) {
      centers(c, j) = static_cast<float>(totals(c, j) / totals(c, width));
    }
  }
}

/// Lloyd's iteration from `centers`, until at most the share `settled` of the rows changes.
inline Array<int> lloyd(const RowMatrix<float>& rows, Span<const double> weights,
                        RowMatrix<float>& centers, int most_steps, double settled, Run& run) {
  Array<int> labels(rows.rows(), -1);
  for (int step = 0; step < most_steps; ++step) {
    if (static_cast<double>(assign(rows, centers, labels, run)) <=
        settled * static_cast<double>(rows.rows())) {
      break;
    }
    if (step + 1 < most_steps) move_to_means(rows, weights, labels, centers, run);
  }
  return labels;
}

inline Block<float> rows_at(const RowMatrix<float>& rows, Span<const int> chosen) {
  Block<float> picked(chosen.size(), rows.cols());
  for (Index i = 0; i < chosen.size(); ++i) {
    std::copy_n(&rows(chosen[i], 0), rows.cols(), &picked(i, 0));
  }
  return picked;
}

}  // namespace spectral::detail
