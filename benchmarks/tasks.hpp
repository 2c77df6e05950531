#pragma once

// Our side of each task. peers.py has scikit-learn's.

#include <Eigen/SparseCore>
#include <cmath>
#include <functional>
#include <optional>
#include <spectral/spectral.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "problem.hpp"

namespace benchmark {

struct Task {
  std::string name = "fit";
  double parameter = 0;  // A radius, a sigma or a neighbour count.
  int clusters = 0;
  std::optional<std::pair<int, int>> auto_k;
  spectral::Options options;

  spectral::ClusterCount count() const {
    if (auto_k) return spectral::AutoK{.min = auto_k->first, .max = auto_k->second};
    return clusters;
  }
};

struct Outcome {
  std::vector<int> labels;
  std::optional<spectral::Report> report;
};

/// The work to time. It owns its input.
using Job = std::function<Outcome()>;

template <class Scalar>
Outcome outcome(spectral::Result<Scalar> result) {
  return {std::move(result.labels), std::move(result.report)};
}

template <class Scalar, int Order>
Eigen::SparseMatrix<Scalar, Order> read_affinity(const Problem& problem) {
  const auto offsets = problem.read<int>("offsets");
  const auto columns = problem.read<int>("columns");
  const auto weights = problem.read<Scalar>("weights");
  const auto n = offsets.size() - 1;
  // The matrix is symmetric, so the same arrays serve either storage order.
  return Eigen::Map<const Eigen::SparseMatrix<Scalar, Order>>(n, n, weights.size(), offsets.data(),
                                                              columns.data(), weights.data());
}

template <class Data>
Outcome fit(const Task& task, const Data& data, const auto&... policies) {
  return outcome(spectral::SpectralClustering{policies...}.fit(data, task.count(), task.options));
}

template <class Points>
Outcome fit_points(const Task& task, const Points& points) {
  using namespace spectral;
  if (task.name == "fit") return fit(task, points);
  if (task.name == "cosine") return fit(task, cosine(points));
  if (task.name == "manhattan") return fit(task, manhattan(points));
  if (task.name == "chebyshev") {
    const auto metric = [](const auto& a, const auto& b) { return (a - b).cwiseAbs().maxCoeff(); };
    return fit(task, with_metric(points, metric));
  }
  if (task.name == "epsilon") return fit(task, points, EpsilonGraph{.radius = task.parameter});
  if (task.name == "mutual") {
    return fit(task, points, MutualKnnGraph{.neighbors = static_cast<int>(task.parameter)});
  }
  if (task.name == "unnormalized") return fit(task, points, UnnormalizedLaplacian{});
  if (task.name == "full") return fit(task, points, Gaussian{.sigma = task.parameter}, FullGraph{});
  if (task.name == "image") {
    const auto side = static_cast<int>(std::lround(std::sqrt(points.rows())));
    return fit(task, points, Gaussian{.sigma = task.parameter},
               GridGraph{.width = side, .height = side});
  }
  if (task.name == "relabel") {
    const auto spectrum = SpectralClustering{}.embed(points, task.clusters, task.options);
    for (int k = 2; k < task.clusters; ++k) static_cast<void>(spectrum.label(k));
    return outcome(spectrum.label(task.clusters));
  }
  throw std::invalid_argument("unknown task: " + task.name);
}

/// Loads the input and does whatever is not to be timed. `task` must outlive the job.
template <class Scalar, int Order>
Job prepare(const Task& task, const Problem& problem) {
  using namespace spectral;
  const auto read = [&](const char* name) { return problem.read<Scalar, Order>(name); };
  if (task.name == "affinity") {
    return [&task, weights = read_affinity<Scalar, Order>(problem)] {
      return outcome(SpectralClustering{}.fit_affinity(weights, task.count(), task.options));
    };
  }
  if (task.name == "distances") {
    return [&task, matrix = read("distances")] { return fit(task, distances(matrix)); };
  }
  if (task.name == "lists") {
    return [&task, indices = problem.read<int, Order>("indices"), lengths = read("distances")] {
      return fit(task, neighbor_lists(indices, lengths));
    };
  }
  if (task.name == "predict") {
    return [model = SpectralClustering{}.fit_model(read("points"), task.count(), task.options),
            queries = read("queries")] { return Outcome{model.predict(queries), std::nullopt}; };
  }
  return [&task, points = read("points")] { return fit_points(task, points); };
}

}  // namespace benchmark
