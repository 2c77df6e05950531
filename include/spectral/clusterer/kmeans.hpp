#pragma once

#include "spectral/clusterer/sample.hpp"

namespace spectral {
namespace detail {

/// Greedy k-means++: each centre is the best of a few rows drawn by their squared distance.
inline Block<float> seeded_centers(const RowMatrix<float>& rows, Span<const double> weights,
                                   Index count, Random random, Run& run) {
  const Index n = rows.rows();
  Array<float> norms(n);
  for (Index i = 0; i < n; ++i) norms[i] = rows.row(i).squaredNorm();
  Array<float> nearest(n, 4);  // no two rows are farther apart
  Array<double> cumulative(n);
  Array<int> chosen;
  Array<int> drawn(lanes);
  Block<float> apart(n, lanes);
  while (chosen.size() < count) {
    run.advance();
    for (Index i = 0; i < n; ++i) {
      cumulative[i] = (i > 0 ? cumulative[i - 1] : 0) + weights[i] * nearest[i];
    }
    for (int& row : drawn) {
      row = static_cast<int>(std::upper_bound(cumulative.begin(), cumulative.end() - 1,
                                              random.uniform() * cumulative.back()) -
                             cumulative.begin());
    }
    multiply(strided(rows), padded(strided(rows_at(rows, drawn)).transposed()).data(), apart.data(),
             lanes);
    std::array<float, lanes> drawn_norms{};
    for (Index t = 0; t < lanes; ++t) drawn_norms.data()[t] = norms[drawn[t]];
    std::array<float, lanes> costs{};
    with_widest_vectors([&, drawn_norms, n, per_total = 1 / (cumulative.back() + 1e-300)](auto) {
      std::array<float, lanes> sums{};
      for (Index i = 0; i < n; ++i) {
        for_columns(lanes,
                    [&, to = &apart(i, 0), norm = norms[i], most = nearest[i],
                     share = static_cast<float>(std::min(weights[i] * per_total, 1e30))](Index t) {
          const float square = norm + drawn_norms.data()[t] - 2 * to[t];
          const float capped = square < most ? square : most;
          to[t] = capped > 0 ? capped : 0;
          sums.data()[t] += share * to[t];
        });
      }
      costs = sums;
    });
    const Index best =
        chosen.empty() ? 0 : std::min_element(costs.begin(), costs.end()) - costs.begin();
    chosen.push_back(drawn[best]);
    for (Index i = 0; i < n; ++i) nearest[i] = apart(i, best);
  }
  return rows_at(rows, chosen);
}

inline double inertia(const RowMatrix<float>& rows, Span<const double> weights,
                      const RowMatrix<float>& centers, const Array<int>& labels) {
  double sum = 0;
  for (Index i = 0; i < rows.rows(); ++i) {
    sum += weights[i] * (rows.row(i) - centers.row(labels[i])).squaredNorm();
  }
  return sum;
}

/// The centres of the best of `restarts` runs of Lloyd's iteration from k-means++ seeds.
inline Block<float> best_centers(const RowMatrix<float>& rows, Span<const double> weights,
                                 Index count, int restarts, double settled, Run& run) {
  Array<Block<float>> centers(restarts);
  Array<double> costs(restarts);
  run.parallel_for(restarts, 1, Until{0.6}, [&](Index r, Index) {
    centers[r] = seeded_centers(rows, weights, count, Random(run.options().seed, r + 1), run);
    const Array<int> labels = lloyd(rows, weights, centers[r], 100, settled, run);
    costs[r] = inertia(rows, weights, centers[r], labels);
  });
  return centers[std::min_element(costs.begin(), costs.end()) - costs.begin()];
}

}  // namespace detail

/// Lloyd's k-means from k-means++ seeds (Arthur and Vassilvitskii, 2007), keeping the best of
/// `restarts`. On large input the restarts run on a weighted sample, and the winner on all rows.
struct KMeans {
  static constexpr std::string_view name = "KMeans";
  int restarts = 10;

  [[nodiscard]] static int vectors_needed(const Graph& /*graph*/, int clusters) { return clusters; }

  [[nodiscard]] std::vector<int> label(const Embedding& embedding) const {
    if (restarts < 1) detail::fail("KMeans::restarts is ", restarts, "; it must be at least 1");
    Run& run = embedding.run;
    const detail::Sample sample = detail::sample_of(embedding.solved, embedding.clusters, run);
    const detail::Block<float> rows = detail::rows_at(embedding.rows, sample.vertices);
    detail::Block<float> best =
        detail::best_centers(rows, sample.weights, embedding.clusters, restarts, 0, run);
    return detail::to_vector(
        detail::lloyd(embedding.rows, embedding.weights, best, 100, 2e-4, run));
  }
};

}  // namespace spectral
