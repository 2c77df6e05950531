// Prints, as JSON, what each row of docs/migrating.md gives here. migrating.py compares it with
// what scikit-learn gives.

#include <cmath>
#include <exception>
#include <iostream>
#include <nlohmann/json.hpp>
#include <spectral/spectral.hpp>
#include <vector>

#include "problem.hpp"

namespace benchmark {
namespace {

std::vector<double> entries(const Matrix<double>& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

nlohmann::json equivalents(const Problem& problem) {
  using namespace spectral;
  const auto points = problem.read<double>("points");
  const auto all_distances = problem.read<double>("all_distances");
  const auto indices = problem.read<int>("indices");
  const auto lengths = problem.read<double>("distances");
  const auto weights = problem.read<double>("rbf");
  const int k = problem.read<int>("truth").maxCoeff();
  const double gamma = 0.5;
  const Gaussian rbf{.sigma = 1 / std::sqrt(2 * gamma)};
  const PairKernel poly{
      [&](int i, int j) { return std::pow((gamma * points.row(i).dot(points.row(j))) + 1, 2); }};
  const auto knn = [](const auto&... more) {
    return SpectralClustering{KnnGraph{9, Symmetry::mean}, Unweighted{}, RandomWalkLaplacian{},
                              more...};
  };
  const Options exact{.tolerance = 1e-10};

  nlohmann::json found;
  found["rbf"] = entries(SpectralClustering{FullGraph{}, rbf}.affinity(points));
  found["poly"] = entries(SpectralClustering{FullGraph{}, poly}.affinity(points));
  found["nearest_neighbors"] = entries(knn().affinity(points));
  found["distances"] = entries(knn().affinity(distances(all_distances)));
  found["neighbor_lists"] = entries(knn().affinity(neighbor_lists(indices, lengths)));
  found["precomputed"] = entries(knn().embed_affinity(weights, k, exact).eigenvectors());
  found["n_components"] = entries(knn().embed(points, k + 2, exact).eigenvectors());
  found["kmeans"] = knn(KMeans{.restarts = 10}).fit(points, k, exact).labels;
  found["cluster_qr"] = knn(PivotedQr{}).fit(points, k, exact).labels;
  found["discretize"] = knn(Discretize{}).fit(points, k, exact).labels;
  for (const Solver solver : {Solver::lanczos, Solver::chebyshev, Solver::multilevel}) {
    found[std::string(name(solver))] = knn(PivotedQr{}).fit(points, k, {.solver = solver}).labels;
  }
  return found;
}

}  // namespace
}  // namespace benchmark

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("the one argument is a folder written by problem.py");
  std::cout << benchmark::equivalents(benchmark::Problem(argv[1])) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
