#pragma once

// Reads and checks an affinity that the caller made.

#include <Eigen/SparseCore>

#include "spectral/core/graph.hpp"
#include "spectral/graph/checks.hpp"
#include "spectral/graph/from_radius.hpp"
#include "spectral/space/points.hpp"

namespace spectral::detail {

/// Any square matrix, read one stored row or column at a time.
struct MatrixLines {
  Index rows;
  Index cols;
  bool row_major;
  bool dense;
  /// Replaces the arrays with the entries of a line, in ascending order.
  std::function<void(Index line, Array<int>& places, Array<double>& values)> read;
};

template <class Derived>
MatrixLines lines_of(const Eigen::DenseBase<Derived>& matrix) {
  const auto view = dense_view(matrix.derived());
  const bool row_major = view.col_step <= view.row_step;
  return {view.rows, view.cols, row_major, true,
          [view, row_major](Index line, Array<int>& places, Array<double>& values) {
    if (places.empty()) places = sequence(view.rows);
    values.resize(view.rows);
    for (Index j = 0; j < view.rows; ++j) {
      values[j] = static_cast<double>(row_major ? view(line, j) : view(j, line));
    }
  }};
}

template <class Derived>
MatrixLines lines_of(const Eigen::SparseMatrixBase<Derived>& matrix) {
  using Plain = Eigen::SparseMatrix<typename Derived::Scalar,
                                    Derived::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor,
                                    typename Derived::StorageIndex>;
  const auto view = std::make_shared<const Eigen::Ref<const Plain>>(matrix.derived());
  return {view->rows(), view->cols(), Derived::IsRowMajor, false,
          [view](Index line, Array<int>& places, Array<double>& values) {
    const Index first = view->outerIndexPtr()[line];
    const Index size = view->isCompressed() ? view->outerIndexPtr()[line + 1] - first
                                            : view->innerNonZeroPtr()[line];
    places.resize(size);
    values.resize(size);
    for (Index e = 0; e < size; ++e) {
      places[e] = static_cast<int>(view->innerIndexPtr()[first + e]);
      values[e] = static_cast<double>(view->valuePtr()[first + e]);
    }
  }};
}

/// The diagonal is checked, and then ignored.
inline Graph graph_from_matrix(const MatrixLines& matrix, Run& run) {
  if (matrix.rows != matrix.cols) {
    fail("the affinity is ", matrix.rows, " x ", matrix.cols, "; it must be square");
  }
  const int n = checked_count(matrix.rows);
  const auto for_each_line = [&](const auto& use) {
    run.parallel_for(n, matrix.dense ? grain_for(n) : 512, [&](Index begin, Index end) {
      Array<int> places;
      Array<double> values;
      for (Index line = begin; line < end; ++line) {
        matrix.read(line, places, values);
        use(line, places, values);
      }
    });
  };
  run.require_memory(64.0 * n, text("a graph on ", n, " vertices"), "pass a smaller one");
  Array<int> sizes(n);
  for_each_line([&](Index line, const Array<int>& places, const Array<double>& values) {
    int size = 0;
    for (Index e = 0; e < values.size(); ++e) {
      if (!is_within(values[e], 0, heaviest_weight)) {
        fail("affinity (", matrix.row_major ? line : places[e], ", ",
             matrix.row_major ? places[e] : line, ") is ", values[e],
             "; it must be finite, not negative, and at most 1e290");
      }
      size += values[e] > 0 && places[e] != line ? 1 : 0;
    }
    sizes[line] = size;
  });
  const bool complete =
      matrix.dense && std::accumulate(sizes.begin(), sizes.end(), 0.0) > complete_share * n * n;
  Graph graph = complete ? Graph::complete(n, run) : Graph(sizes, run);
  for_each_line([&](Index line, const Array<int>& places, const Array<double>& values) {
    graph.write_row(line, [&](Graph::NewRow row) {
      if (complete) {
        std::copy(values.begin(), values.end(), row.weights);
        row.weights[line] = 0;
        return;
      }
      for (Index e = 0; e < values.size(); ++e) {
        if (values[e] == 0 || places[e] == line) continue;
        *row.neighbors++ = places[e];
        *row.weights++ = values[e];
      }
    });
  });
  const double heaviest = graph.degrees().maxCoeff();
  if (heaviest > 0 && heaviest < 1e-280) {
    fail("the affinity's largest row sum is ", heaviest, "; scale it to at least 1e-280");
  }
  if (exactly_symmetric(graph, run)) return graph;
  symmetrize(graph, [&](int i, int j, double here, double there) {
    if (!matrix.row_major) std::swap(here, there);
    fail("affinity (", i, ", ", j, ") is ", here, " but (", j, ", ", i, ") is ", there,
         "; the matrix must be symmetric, as W + W' is");
  }, run);
  return graph;
}

}  // namespace spectral::detail
