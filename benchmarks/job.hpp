#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <spectral/spectral.hpp>
#include <string>
#include <utility>
#include <vector>

namespace benchmark {

struct Task {
  std::string name = "fit";
  double parameter = 0;  // A radius, a sigma, a threshold or a neighbour count.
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

template <class Data>
Outcome fit(const Task& task, const Data& data, const auto&... policies) {
  return outcome(spectral::SpectralClustering{policies...}.fit(data, task.count(), task.options));
}

inline spectral::GridGraph square_grid(Eigen::Index pixels) {
  const auto side = static_cast<int>(std::lround(std::sqrt(pixels)));
  return {.width = side, .height = side};
}

}  // namespace benchmark
