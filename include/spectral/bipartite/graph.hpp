#pragma once

#include "spectral/graph/from_matrix.hpp"
#include "spectral/space/data.hpp"

namespace spectral::detail {

/// `lines_of` for a matrix of any shape.
template <class Matrix>
MatrixLines table_lines(const Matrix& matrix) {
  MatrixLines lines = lines_of(matrix);
  if constexpr (DenseMatrix<Matrix>) {
    lines.read = [view = dense_view(matrix), by_row = lines.row_major](
                     Index line, Array<int>& places, Array<double>& values) {
      if (places.empty()) places = sequence(by_row ? view.cols : view.rows);
      values.resize(places.size());
      for (Index j = 0; j < values.size(); ++j) {
        values[j] = static_cast<double>(by_row ? view(line, j) : view(j, line));
      }
    };
  }
  return lines;
}

/// The graph on a table's rows and then its columns, in which each entry is an edge.
inline Graph bipartite_graph(const MatrixLines& table, Run& run) {
  const int size = checked_count(table.rows + table.cols);
  run.require_memory(64.0 * size, text("a graph on ", size, " rows and columns"),
                     "pass a smaller table");
  const auto rows = static_cast<int>(table.rows);
  const int lines = table.row_major ? rows : size - rows;
  const int first_line = table.row_major ? 0 : rows;
  const int first_place = table.row_major ? rows : 0;
  Array<int> places;
  Array<double> values;
  const auto for_each_entry = [&](const auto& visit) {
    for (int line = 0; line < lines; ++line) {
      if (line % 64 == 0) run.advance();
      table.read(line, places, values);
      for (Index e = 0; e < values.size(); ++e) {
        visit(first_line + line, first_place + places[e], values[e]);
      }
    }
  };
  Array<int> sizes(size, 0);
  for_each_entry([&](int i, int j, double value) {
    if (!is_finite(value) || value < 0 || value > 1e290) {
      fail("entry (", std::min(i, j), ", ", std::max(i, j) - rows, ") of the table is ", value,
           "; it must be finite, not negative, and at most 1e290");
    }
    sizes[i] += value > 0 ? 1 : 0;
    sizes[j] += value > 0 ? 1 : 0;
  });
  Graph graph(sizes, run);
  Array<Graph::NewRow> room(size);
  for (int i = 0; i < size; ++i) room[i] = graph.unfinished_row(i);
  for_each_entry([&](int i, int j, double value) {
    if (value == 0) return;
    *room[i].neighbors++ = j;
    *room[j].neighbors++ = i;
    *room[i].weights++ = *room[j].weights++ = value;
  });
  graph.write_rows(run, [](int, const Graph::NewRow&) {});
  if (const double heaviest = graph.degrees().maxCoeff(); heaviest < 1e-280) {
    fail("the table's largest sum of a row or column is ", heaviest,
         "; it must be at least 1e-280");
  }
  return graph;
}

}  // namespace spectral::detail
