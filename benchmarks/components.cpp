// Times each hand-written part beside the library call that it replaces, on one thread, and the
// eigensolver's methods beside each other.

#include <algorithm>
#include <print>
#include <spectral/spectral.hpp>
#include <vector>

#include "meter.hpp"

namespace benchmark {
namespace {

using namespace spectral;
using namespace spectral::detail;

template <class Work>
double milliseconds(const Work& work) {
  double best = seconds_of(work);
  for (int run = 1; run < 5 && best < 1; ++run) best = std::min(best, seconds_of(work));
  return 1000 * best;
}

void print_pair(const char* work, double ours, const char* library, double theirs) {
  std::println("| {} | {:.1f} | {} | {:.1f} |", work, ours, library, theirs);
}

void time_product(const char* work, Index rows, Index depth, Index width, int repeats) {
  const RowMatrix<float> a = RowMatrix<float>::Random(rows, depth);
  const RowMatrix<float> b = RowMatrix<float>::Random(depth, width);
  RowMatrix<float> c(rows, width);
  const double ours = milliseconds([&] {
    for (int r = 0; r < repeats; ++r) multiply(strided(a), b.data(), c.data(), width);
  });
  print_pair(work, ours, "Eigen", milliseconds([&] {
    for (int r = 0; r < repeats; ++r) c.noalias() = a * b;
  }));
}

void time_exponential() {
  const Eigen::ArrayXd given = Eigen::ArrayXd::Random(10'000'000).abs() * 30;
  Eigen::ArrayXd values = given;
  const double ours = milliseconds([&] { decay((values = given).data(), values.size()); });
  print_pair("10,000,000 exponentials", ours, "`std::exp`", milliseconds([&] {
    for (double& value : values = given) value = std::exp(-value);
  }));
}

void time_grouped_search(Run& run) {
  const Dense<double> points = owning<double>(RowMatrix<double>::Random(200'000, 2));
  const KdSpace<double, 2, EuclideanNorm> space(points, distinct_points(points, true, run).rows,
                                                run);
  print_pair("16 neighbours of 200,000 2-D points", milliseconds([&] { space.nearest(16, run); }),
             "A nanoflann query for each",
             milliseconds([&] { space.search(points, space.rows(), 17, unlimited, true, run); }));
}

Eigen::SparseMatrix<double> planted_partition(int n, int groups) {
  Random random(0);
  std::vector<Eigen::Triplet<double>> edges;
  for (int e = 0; e < 10 * n; ++e) {
    const auto i = static_cast<int>(random.below(n));
    const auto j = static_cast<int>(e % 5 == 0 ? random.below(n)
                                               : random.below(n / groups) * groups + i % groups);
    edges.emplace_back(i, j, 1);
    edges.emplace_back(j, i, 1);
  }
  Eigen::SparseMatrix<double> affinity(n, n);
  affinity.setFromTriplets(edges.begin(), edges.end());
  return affinity;
}

void time_solvers(const char* problem, const Eigen::SparseMatrix<double>& affinity, int k) {
  for (const double tolerance : {1e-2, 1e-8}) {
    std::print("| {} | {:g} |", problem, tolerance);
    for (const Solver solver : {Solver::multilevel, Solver::chebyshev, Solver::lanczos}) {
      const auto result = SpectralClustering<SymmetricLaplacian>{}.fit_affinity(
          affinity, k, {.tolerance = tolerance, .solver = solver});
      std::print(" {:.1f} |", 1000 * result.report.seconds.solve);
    }
    std::println("");
  }
}

void time_components() {
  std::print("| Work | Ours, ms | Library | Its ms |\n|---|---|---|---|\n");
  {
    const Options options{.threads = 1};
    Run run(options);
    time_product("10,000 products 8 x 256 x 8 (Rayleigh-Ritz)", 8, 256, 8, 10'000);
    time_product("10,000 products 32 x 32 x 128 (search, 32-D)", 32, 32, 128, 10'000);
    time_product("1,000 products 32 x 784 x 128 (search, 784-D)", 32, 784, 128, 1'000);
    time_exponential();
    time_grouped_search(run);
  }
  std::print(
      "\n| Graph | Tolerance | `multilevel`, ms | `chebyshev` | `lanczos` "
      "|\n|---|---|---|---|---|\n");
  time_solvers("Planted partition, 20,000, k = 2", planted_partition(20'000, 2), 2);
  time_solvers("Planted partition, 20,000, k = 10", planted_partition(20'000, 10), 10);
  time_solvers(
      "kNN graph of 20,000 2-D points, k = 4",
      SpectralClustering<KnnGraph, Unweighted>{}.affinity(Eigen::MatrixXd::Random(20'000, 2)), 4);
}

}  // namespace
}  // namespace benchmark

int main() try { benchmark::time_components(); } catch (const std::exception& error) {
  std::println("{}", error.what());
  return 1;
}
