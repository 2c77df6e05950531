// Times the library's approximate neighbour search beside hnswlib's, from points to a full table.

#include <hnswlib/hnswlib.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>
#include <numeric>
#include <span>
#include <spectral/spectral.hpp>
#include <stdexcept>
#include <vector>

#include "meter.hpp"
#include "problem.hpp"

namespace benchmark {
namespace {

constexpr int neighbors = 16;
constexpr int threads = 2;
constexpr int sample_size = 1000;
constexpr double wanted_recall = 0.95;

using Index = hnswlib::HierarchicalNSW<float>;

/// The exact neighbours of the first `sample_size` points.
Matrix<int> exact_neighbors(const Matrix<float>& points) {
  const Matrix<double> exact = points.cast<double>();
  Matrix<double> ranks = -2 * exact.topRows(sample_size) * exact.transpose();
  ranks.rowwise() += exact.rowwise().squaredNorm().transpose();
  ranks.diagonal().setConstant(ranks.maxCoeff());

  Matrix<int> nearest(sample_size, neighbors);
  std::vector<int> order(static_cast<std::size_t>(points.rows()));
  std::iota(order.begin(), order.end(), 0);
  for (int i = 0; i < sample_size; ++i) {
    std::ranges::partial_sort_copy(order, std::span(&nearest(i, 0), neighbors),
                                   [&](int a, int b) { return ranks(i, a) < ranks(i, b); });
  }
  return nearest;
}

/// Lists for the first `count` points, each with room for the point itself.
Matrix<int> query(const Index& index, const Matrix<float>& points, Eigen::Index count) {
  Matrix<int> found = Matrix<int>::Constant(count, neighbors + 1, -1);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 64)
  for (Eigen::Index i = 0; i < count; ++i) {
    auto nearest = index.searchKnn(&points(i, 0), neighbors + 1);
    for (int j = 0; !nearest.empty(); ++j, nearest.pop()) {
      found(i, j) = static_cast<int>(nearest.top().second);
    }
  }
  return found;
}

double recall(const Matrix<int>& found, const Matrix<int>& exact) {
  int hits = 0;
  for (int i = 0; i < sample_size; ++i) {
    for (const int j : exact.row(i)) hits += (found.row(i).array() == j).any() ? 1 : 0;
  }
  return static_cast<double>(hits) / (sample_size * neighbors);
}

/// Builds an index, finds off the clock the least `ef` that has the recall, and queries every
/// point.
void time_hnswlib(const Matrix<float>& points, const Matrix<int>& exact, std::size_t links,
                  std::size_t build_ef) {
  hnswlib::L2Space space(static_cast<std::size_t>(points.cols()));
  Index index(&space, static_cast<std::size_t>(points.rows()), links, build_ef);
  double seconds = seconds_of([&] {
    index.addPoint(points.data(), 0);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 64)
    for (Eigen::Index i = 1; i < points.rows(); ++i) {
      index.addPoint(&points(i, 0), static_cast<hnswlib::labeltype>(i));
    }
  });

  std::size_t ef = neighbors + 1;
  for (; ef < 500; ef += ef / 8) {
    index.setEf(ef);
    if (recall(query(index, points, sample_size), exact) >= wanted_recall) break;
  }
  Matrix<int> found;
  seconds += seconds_of([&] { found = query(index, points, points.rows()); });
  std::cout << "| hnswlib, M = " << links << ", ef_construction = " << build_ef << ", ef = " << ef
            << " | " << seconds << " | " << recall(found, exact) << " |\n";
}

void time_ours(const Matrix<float>& points) {
  const spectral::SpectralClustering pipeline{spectral::KnnGraph{.neighbors = neighbors}};
  const auto report =
      pipeline.fit(points, 2, {.threads = threads, .search = spectral::Search::approximate}).report;
  std::cout << "| spectral | " << report.seconds.search << " | " << report.recall << " |\n";
}

}  // namespace
}  // namespace benchmark

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: spectral-search-benchmark PROBLEM_FOLDER");
  const auto points = benchmark::Problem(argv[1]).read<float>("points");
  const auto exact = benchmark::exact_neighbors(points);
  std::cout.precision(3);
  std::cout << "| Search | Seconds | Recall |\n|---|--:|--:|\n";
  benchmark::time_ours(points);
  benchmark::time_hnswlib(points, exact, 8, 24);
  benchmark::time_hnswlib(points, exact, 8, 40);
  benchmark::time_hnswlib(points, exact, 16, 32);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
