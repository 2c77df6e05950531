#pragma once

// What the command line asks for, in plain values that need neither CLI11 nor the library.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/read/formats.hpp"

namespace examples {

/// A flag is malformed, or does not suit the input.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// arguments.cpp lists the names of each enumeration in the same order.
enum class Metric { euclidean, cosine, manhattan };
enum class KernelName { automatic, gaussian, exponential, local_gaussian, unweighted };
enum class GraphName { automatic, knn, mutual_knn, epsilon, full, grid };
enum class LaplacianName { automatic, unnormalized, random_walk, symmetric, regularized };
enum class ClustererName { automatic, kmeans, qr, discretize };
enum class SolverName { automatic, dense, lanczos, chebyshev, multilevel };
enum class SearchName { automatic, exact, approximate };

struct InputSettings {
  std::string path;  ///< Empty for the built-in sample.
  Format format = Format::automatic;
  Layout layout;
  Metric metric = Metric::euclidean;
  bool standardize = false;
  bool symmetrize = false;
  std::string model;  ///< A file whose model labels the input, in place of a fit.
};

/// Files of what the user knows.
struct GuidanceSettings {
  std::string must_link;
  std::string cannot_link;
  std::string known;

  bool operator==(const GuidanceSettings&) const = default;
};

/// A parameter left empty keeps the library's default.
struct PolicySettings {
  KernelName kernel = KernelName::automatic;
  std::string sigma;
  std::optional<int> scale_neighbor;

  GraphName graph = GraphName::automatic;
  std::string neighbors;
  bool mean_symmetry = false;
  std::string radius;
  std::vector<int> grid;
  bool diagonals = false;

  LaplacianName laplacian = LaplacianName::automatic;
  std::optional<double> tau;

  ClustererName clusterer = ClustererName::automatic;
  std::optional<int> restarts;

  [[nodiscard]] bool names_geometry() const {
    return kernel != KernelName::automatic || graph != GraphName::automatic || !neighbors.empty();
  }
};

struct RunSettings {
  std::string clusters = "auto";
  std::optional<int> min_clusters;
  std::optional<int> max_clusters;
  std::optional<double> same_within;
  std::optional<std::uint64_t> seed;
  std::optional<int> threads;
  std::optional<double> tolerance;
  std::optional<std::size_t> memory_limit;
  SolverName solver = SolverName::automatic;
  SearchName search = SearchName::automatic;
};

/// An empty path asks for nothing, and "-" for standard output.
struct OutputSettings {
  std::string labels;
  std::string column_labels;
  std::string embedding;
  std::string report;
  std::string plot;
  std::string segments;
  std::string model;
  bool confidence = false;
  bool quiet = false;

  [[nodiscard]] std::vector<std::string> paths() const {
    return {labels, column_labels, embedding, report, plot, segments, model};
  }
};

struct Settings {
  InputSettings input;
  GuidanceSettings guidance;
  PolicySettings policies;
  RunSettings run;
  OutputSettings output;
};

}  // namespace examples
