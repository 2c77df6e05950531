#pragma once

#include <spectral/core/report.hpp>
#include <string>
#include <vector>

#include "support/draw/svg.hpp"

namespace examples {

/// A position for each point or vertex, and the words that explain it.
struct Scatter {
  std::vector<Point> points{};
  std::string title{};
  std::string x_name{};  ///< Empty when the coordinates mean nothing in themselves.
  std::string y_name{};
};

/// All that the outputs need, whatever the input's kind and scalar type.
struct Outcome {
  std::string name{};
  std::string size;  ///< Such as "600 points in 2 dimensions".
  std::vector<std::string> vertex_names{};
  std::vector<int> labels;
  std::vector<float> confidence;
  int clusters = 0;
  std::vector<double> eigenvalues;
  spectral::Report report;
  Scatter scatter;  ///< Filled only for a plot.
};

}  // namespace examples
