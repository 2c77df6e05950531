#pragma once

#include <spectral/core/report.hpp>
#include <string>
#include <vector>

#include "support/draw/svg.hpp"
#include "support/table.hpp"

namespace examples {

/// A position for each point or vertex, and the words that explain it.
struct Scatter {
  std::vector<Point> points{};
  std::string title{};
  std::string x_name{};  ///< Empty when the coordinates mean nothing in themselves.
  std::string y_name{};
};

/// Rows in the input's order.
struct Labelled {
  std::vector<std::string> ids{};  ///< Empty if the input has none.
  std::vector<int> labels{};
  std::vector<float> confidence{};
};

/// All that the outputs need, whatever the input's kind and scalar type.
struct Outcome {
  std::string name{};
  std::string size{};  ///< Such as "600 points in 2 dimensions".
  std::vector<std::string> input_notes{};
  std::size_t points = 0;
  std::size_t representatives =
      0;                    ///< After two passes; `rows` and the report then describe these.
  std::size_t distant = 0;  ///< Rows that lie far from all of a model's points.
  Labelled rows{};
  Labelled columns{};  ///< Of a bipartite matrix.
  int clusters = 0;    ///< 0 if a saved model gave the labels.
  std::vector<double> eigenvalues{};
  spectral::Report report{};

  // Filled only if they are to be written.
  Table<float> embedding{};
  Scatter scatter{};
  std::string segments{};  ///< A PNG.
  std::string model{};
};

}  // namespace examples
