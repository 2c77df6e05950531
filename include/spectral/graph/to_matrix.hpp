#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <limits>

#include "spectral/core/graph.hpp"

namespace spectral::detail {

using Entries = Array<std::pair<int, double>>;

/// The n x n matrix whose column j `list(j, entries)` appends, in any order. Zeros are not stored.
template <class Scalar>
Eigen::SparseMatrix<Scalar> sparse_matrix(int n, Callback<void(int, Entries&)> list, Run& run) {
  const auto for_each_column = [&](const auto& use) {
    run.parallel_for(n, 256, [&](Index begin, Index end) {
      Entries entries;
      for (auto j = static_cast<int>(begin); j < end; ++j) {
        entries.clear();
        list(j, entries);
        entries.resize(std::remove_if(entries.begin(), entries.end(), [](const auto& entry) {
          return static_cast<Scalar>(entry.second) == 0;
        }) - entries.begin());
        use(j, entries);
      }
    });
  };
  Array<Index> starts(n + 1, 0);
  for_each_column([&](int j, const Entries& entries) { starts[j + 1] = entries.size(); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (starts[n] > std::numeric_limits<int>::max()) {
    fail("the matrix has ", starts[n], " entries; Eigen::SparseMatrix holds at most ",
         std::numeric_limits<int>::max());
  }
  Graph::require_memory(static_cast<double>(starts[n]), run);
  run.hold_memory((4.0 + sizeof(Scalar)) * static_cast<double>(starts[n]) + 4.0 * n);
  Eigen::SparseMatrix<Scalar> matrix(n, n);
  matrix.resizeNonZeros(starts[n]);
  for (int j = 0; j <= n; ++j) matrix.outerIndexPtr()[j] = static_cast<int>(starts[j]);
  for_each_column([&](int j, Entries& entries) {
    if (!std::is_sorted(entries.begin(), entries.end())) std::sort(entries.begin(), entries.end());
    for (Index e = 0; e < entries.size(); ++e) {
      matrix.innerIndexPtr()[starts[j] + e] = entries[e].first;
      matrix.valuePtr()[starts[j] + e] = static_cast<Scalar>(entries[e].second);
    }
  });
  return matrix;
}

}  // namespace spectral::detail
