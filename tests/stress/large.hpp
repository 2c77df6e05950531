#pragma once

// Problems of up to 50,000 points, which reach the approximate search and several levels of the
// solver. They are too large for the dense oracle, so each kind has its own.

#include <Eigen/SparseCholesky>

#include "judge.hpp"

namespace spectral::test {

/// A drawn problem, and the test that throws `WrongAnswer` for it.
struct Trial {
  std::string description;
  std::function<void()> judge;
  bool solver_is_forced = false;
};

using Sparse = Eigen::SparseMatrix<double>;

/// How many eigenvalues of L_sym are below `value`: the negative pivots of D - W - value D, by
/// Sylvester's law of inertia.
inline int eigenvalues_below(const Sparse& weights, double value) {
  std::vector<Eigen::Triplet<double>> entries;
  for (int j = 0; j < weights.cols(); ++j) {
    for (Sparse::InnerIterator entry(weights, j); entry; ++entry) {
      entries.emplace_back(entry.index(), j, -entry.value());
      entries.emplace_back(j, j, (1 - value) * entry.value());
    }
  }
  Sparse shifted(weights.rows(), weights.cols());
  shifted.setFromTriplets(entries.begin(), entries.end());
  const Eigen::VectorXd pivots = Eigen::SimplicialLDLT<Sparse>(shifted).vectorD();
  return static_cast<int>(
      std::count_if(pivots.begin(), pivots.end(), [](double pivot) { return pivot < 0; }));
}

/// The share of the true ten nearest of sampled rows that are neighbours in `graph`.
inline double recall_in(const Sparse& graph, const Matrix& points) {
  constexpr int samples = 50;
  int found = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const int i = sample * (rows_in(points) / samples);
    std::vector<std::pair<double, int>> others(points.rows());
    for (int j = 0; j < points.rows(); ++j) {
      others[j] = {(points.row(i) - points.row(j)).squaredNorm(), j};
    }
    std::partial_sort(others.begin(), others.begin() + 11, others.end());
    for (int t = 1; t <= 10; ++t) found += graph.coeff(others[t].second, i) > 0 ? 1 : 0;
  }
  return found / (10.0 * samples);
}

/// The defaults must find groups that are well apart, on one thread as on two.
inline Trial draw_large_groups(int n, Rng& rng) {
  const BlobLayout layout{rng.pick<int>({2, 3, 8, 24, 70}), rng.log_uniform(9, 40), rng.bits()};
  std::vector<int> sizes(rng.between(2, 12));
  for (int& size : sizes)
    size = static_cast<int>(n * rng.log_uniform(0.3, 1) / static_cast<double>(sizes.size()));
  return {concat("defaults; ", sizes.size(), " groups of up to ", n, " points in ",
                 layout.dimensions, "-D"),
          [=] {
    const Matrix points = blobs(sizes, layout);
    const auto k = static_cast<int>(sizes.size());
    const auto result = pipeline_of().fit(points, k, {.seed = layout.seed, .threads = 2});
    expect_no("result", broken_promise(result, rows_in(points)));
    const double agreement = adjusted_rand(result.labels, groups_of(sizes));
    if (agreement < 0.98) throw WrongAnswer(concat("the adjusted Rand index is ", agreement));
    if (result.labels != pipeline_of().fit(points, k, {.seed = layout.seed, .threads = 1}).labels) {
      throw WrongAnswer("the labels depend on the thread count");
    }
  }};
}

inline Trial draw_large_search(int n, Rng& rng) {
  const int dimensions = rng.between(16, 200);
  const Options options{.seed = rng.bits(), .search = Search::approximate};
  return {concat("approximate search; ", n, " points in ", dimensions, "-D"), [=] {
    const Matrix points = flat_cloud(n, dimensions);
    const Choice knn{Unweighted{}, KnnGraph{.neighbors = 10}};
    const double recall = recall_in(pipeline_of(knn).affinity(points, options), points);
    if (recall < 0.9) throw WrongAnswer(concat("the recall is ", recall));
  }};
}

/// In the plane, the factors of a Laplacian stay sparse.
inline Trial draw_large_spectrum(int n, Rng& rng) {
  const Sample points = draw_point_layout(n, 2, rng);
  const int k = rng.between(2, 40);
  const Options options{.seed = rng.bits(), .tolerance = rng.pick<double>({1e-2, 1e-2, 1e-4})};
  return {concat(points.name, "; n = ", n, "; k = ", k, "; to ", options.tolerance), [=] {
    const Sparse weights = pipeline_of().affinity(points.matrix, options);
    const Eigen::VectorXd values = pipeline_of({.laplacian = SymmetricLaplacian{}})
                                       .embed_affinity(weights, k, options)
                                       .eigenvalues();
    for (const int j : {1, k / 2, k - 1}) {
      const double margin = options.tolerance * values[j] + 1e-10;
      if (eigenvalues_below(weights, values[j] - margin) > j ||
          eigenvalues_below(weights, values[j] + margin) <= j) {
        throw WrongAnswer(concat("eigenvalue ", j, " is not ", values[j]));
      }
    }
  }};
}

inline Trial draw_large_trial(Rng rng) {
  const auto n = static_cast<int>(rng.log_uniform(2000, 50'000));
  if (rng.chance(0.2)) return draw_large_search(n, rng);
  return rng.chance(0.5) ? draw_large_groups(n, rng) : draw_large_spectrum(n, rng);
}

}  // namespace spectral::test
