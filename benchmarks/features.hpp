#pragma once

// The tasks that have no variants: each is compiled for row-major floats alone.

#include <spectral/spectral.hpp>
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
  if (task.name == "standardized") {
    return [&task, points = read_points()] { return fit(task, standardized(points)); };
  }
  if (task.name == "vectors") {
    return [&task, rows = as_vectors(read_points())] { return fit(task, rows); };
  }
  return {};
}

}  // namespace benchmark
