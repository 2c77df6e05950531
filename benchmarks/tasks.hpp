#pragma once

// Our side of each task. timed_peers.py has the other.

#include <spectral/spectral.hpp>
#include <stdexcept>

#include "job.hpp"
#include "problem.hpp"

namespace benchmark {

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
    return fit(task, points, Gaussian{.sigma = task.parameter}, square_grid(points.rows()));
  }
  if (task.name == "segment") return fit(task, points, square_grid(points.rows()));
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
    return [&task, weights = problem.read_sparse<Scalar, Order>()] {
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
