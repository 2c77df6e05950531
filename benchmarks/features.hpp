#pragma once

// The tasks that have no variants: each is compiled for row-major floats alone.

#include <spectral/spectral.hpp>
#include <sstream>
#include <vector>

#include "job.hpp"
#include "problem.hpp"

namespace benchmark {

inline std::vector<std::vector<float>> as_vectors(const Matrix<float>& points) {
  std::vector<std::vector<float>> rows;
  for (const auto& row : points.rowwise()) rows.emplace_back(row.begin(), row.end());
  return rows;
}

/// As `prepare`, and empty for any other task.
inline Job prepare_feature(const Task& task, const Problem& problem) {
  using namespace spectral;
  const auto read_points = [&] { return problem.read<float>("points"); };
  if (task.name == "sparse") {
    return [&task, rows = problem.read_sparse<float>()] { return fit(task, cosine(rows)); };
  }
  if (task.name == "bipartite") {
    return [&task, table = problem.read_sparse<float>()] {
      auto both = SpectralClustering{}.fit_bipartite(table, task.count(), task.options);
      return Outcome{std::move(both.labels), std::move(both.report)};
    };
  }
  if (task.name == "standardized") {
    return [&task, points = read_points()] { return fit(task, standardized(points)); };
  }
  if (task.name == "vectors") {
    return [&task, rows = as_vectors(read_points())] { return fit(task, rows); };
  }
  if (task.name == "similarities") {
    return [&task, scores = problem.read<float>("similarities")] {
      return fit(task, similarities(scores));
    };
  }
  if (task.name == "same_within") {
    const auto [least, most] = task.auto_k.value_or(std::pair{1, AutoK{}.max});
    const AutoK rule{.min = least, .max = most, .same_within = task.parameter};
    return [&task, rule, points = read_points()] {
      return outcome(SpectralClustering{}.fit(cosine(points), rule, task.options));
    };
  }
  if (task.name == "save_load") {
    return [model = SpectralClustering{}.fit_model(read_points(), task.count(), task.options)] {
      std::stringstream file;
      model.save(file);
      static_cast<void>(Model<float>::load(file));
      return Outcome{};
    };
  }
  return {};
}

}  // namespace benchmark
