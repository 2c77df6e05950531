#pragma once

// Each named kernel and graph beside its definition, which works on the matrix of all distances.

#include <functional>
#include <optional>

#include "brute_force.hpp"
#include "policies.hpp"

namespace spectral::test {

template <class Setting, class Value>
struct Defined {
  std::string name;
  Setting policy;
  std::function<Value(const Matrix& distance)> definition;
};

using DefinedLength = Defined<Length, double>;
/// The definition gives the weight of every pair.
using DefinedKernel = Defined<AnyKernel, Matrix>;
/// The definition gives the share of that weight which each pair gets.
using DefinedGraph = Defined<AnyGraph, Matrix>;

inline Matrix textbook_affinity(const Matrix& distance, const DefinedKernel& kernel,
                                const DefinedGraph& graph) {
  return kernel.definition(distance).cwiseProduct(graph.definition(distance));
}

/// `factor` (ceil(log n) + 1), or all other points if there are fewer.
inline int log_rule(const Matrix& distance, int factor = 1) {
  const int n = rows_in(distance);
  return std::min(n - 1, factor * (static_cast<int>(std::ceil(std::log(n))) + 1));
}

inline std::string count_name(std::optional<int> count) { return count ? concat(*count) : ""; }

inline DefinedLength fixed_length(double value) {
  return {concat(value), value, [=](const Matrix&) { return value; }};
}

/// When all points are equal, any length will do.
inline DefinedLength tree_length() {
  return {"LongestMstEdge", LongestMstEdge{}, [](const Matrix& distance) {
    const double longest = longest_prim_edge(distance);
    return longest > 0 ? longest : 1;
  }};
}

/// When every point has m copies, the tree's rule steps in.
inline DefinedLength mean_length(std::optional<int> m = {}) {
  return {concat("MeanKnnDistance{", count_name(m), "}"), MeanKnnDistance{m},
          [=](const Matrix& distance) {
    const std::vector<double> lengths =
        neighbor_distances(distance, m.value_or(log_rule(distance)));
    double excess = 0;  // over the first, so that the mean of equal lengths is exact
    for (const double length : lengths) excess += length - lengths[0];
    const double mean = lengths[0] + excess / rows_in(distance);
    return mean > 0 ? mean : tree_length().definition(distance);
  }};
}

inline DefinedKernel gaussian(const DefinedLength& sigma = mean_length()) {
  return {concat("Gaussian{", sigma.name, "}"), Gaussian{sigma.policy},
          [=](const Matrix& distance) {
    const double width = sigma.definition(distance);
    return tabulate_pairs(distance.rows(), [&](int i, int j) {
      return std::exp(-std::pow(distance(i, j) / width, 2) / 2);
    });
  }};
}

inline DefinedKernel exponential(const DefinedLength& sigma = mean_length()) {
  return {concat("Exponential{", sigma.name, "}"), Exponential{sigma.policy},
          [=](const Matrix& distance) {
    const double width = sigma.definition(distance);
    return tabulate_pairs(distance.rows(),
                          [&](int i, int j) { return std::exp(-distance(i, j) / width); });
  }};
}

/// A point with m copies takes the smallest scale of any other.
inline DefinedKernel local_gaussian(std::optional<int> m = {}) {
  return {concat("LocalGaussian{", count_name(m), "}"), LocalGaussian{m},
          [=](const Matrix& distance) {
    std::vector<double> scale =
        neighbor_distances(distance, m.value_or(std::min(7, rows_in(distance) - 1)));
    double smallest = infinity;
    for (const double s : scale) smallest = s > 0 ? std::min(smallest, s) : smallest;
    if (smallest == infinity) smallest = tree_length().definition(distance);
    std::replace(scale.begin(), scale.end(), 0.0, smallest);
    return tabulate_pairs(distance.rows(), [&](int i, int j) {
      return std::exp(-(distance(i, j) / scale[i]) * (distance(i, j) / scale[j]));
    });
  }};
}

inline Matrix all_pairs(const Matrix& distance) {
  return tabulate_pairs(distance.rows(), [](int, int) { return 1; });
}

inline DefinedKernel unweighted() { return {"Unweighted", Unweighted{}, all_pairs}; }

inline DefinedGraph full_graph() { return {"FullGraph", FullGraph{}, all_pairs}; }

inline DefinedGraph epsilon_graph(const DefinedLength& radius = tree_length()) {
  return {concat("EpsilonGraph{", radius.name, "}"), EpsilonGraph{radius.policy},
          [=](const Matrix& distance) {
    const double epsilon = radius.definition(distance);
    return tabulate_pairs(distance.rows(), [&](int i, int j) { return distance(i, j) <= epsilon; });
  }};
}

/// 1 where both ends list each other, and `one_sided` where only one does.
inline Matrix neighbor_shares(const Matrix& distance, int count, double one_sided) {
  const Matrix marks = neighbor_marks(distance, count);
  return tabulate_pairs(distance.rows(), [&](int i, int j) {
    return marks(i, j) == marks(j, i) ? marks(i, j) : one_sided;
  });
}

inline DefinedGraph knn_graph(std::optional<int> count = {}, Symmetry symmetry = Symmetry::either) {
  const bool mean = symmetry == Symmetry::mean;
  return {concat("KnnGraph{", count_name(count), mean ? ", mean}" : "}"),
          KnnGraph{count ? Neighbors(*count) : Neighbors(), symmetry}, [=](const Matrix& distance) {
    return neighbor_shares(distance, count.value_or(log_rule(distance)), mean ? 0.5 : 1);
  }};
}

inline DefinedGraph mutual_knn_graph(std::optional<int> count = {}) {
  return {concat("MutualKnnGraph{", count_name(count), "}"),
          MutualKnnGraph{count ? Neighbors(*count) : Neighbors()}, [=](const Matrix& distance) {
    return neighbor_shares(distance, count.value_or(log_rule(distance, 2)), 0);
  }};
}

}  // namespace spectral::test
