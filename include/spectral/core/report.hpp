#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spectral/core/options.hpp"

namespace spectral {

/// A cluster count that a rule considered. The highest score wins.
struct Candidate {
  int clusters = 0;
  double score = 0;
};

struct StageTimes {
  double search = 0;
  double graph = 0;
  double solve = 0;
  double label = 0;

  [[nodiscard]] double total() const { return search + graph + solve + label; }
};

/// What a fit chose, and how far to trust it.
struct Report {
  // The policies, and the values their rules gave.
  std::string kernel{};
  std::string graph{};
  std::string laplacian{};
  std::string clusterer{};
  std::optional<int> neighbors{};
  std::optional<double> sigma{};
  std::optional<double> radius{};
  std::optional<double> regularization{};

  // The graph.
  int duplicates = 0;    ///< Rows equal to an earlier row, or merged with one as near copies.
  double dimension = 0;  ///< That the data shows, whatever its number of columns.
  std::int64_t edges = 0;
  int components = 0;
  int strays = 0;  ///< Points in components that were left out of the eigenproblem.
  Search search = Search::exact;
  double recall = 1;  ///< Share of the true neighbours found, measured on a sample.

  // The eigenproblem.
  Solver solver = Solver::automatic;  ///< `automatic` when the components gave the answer.
  int iterations = 0;
  double residual = 0;         ///< The largest |L u - lambda u| over unit eigenvectors.
  double next_eigenvalue = 0;  ///< Eigenvalue k + 1, estimated from above.
  double gap = 0;              ///< Eigenvalue k + 1 minus eigenvalue k.

  // The partition.
  double ncut = 0;  ///< The sum over clusters of cut / volume.
  double modularity = 0;
  std::vector<int> sizes{};
  std::vector<double> conductance{};  ///< Per cluster: cut / min(volume, the others' volume).
  std::vector<Candidate> candidates{};

  StageTimes seconds{};
  std::vector<std::string> notes{};  ///< What was unusual, and what to change.
};

}  // namespace spectral
