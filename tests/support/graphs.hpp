#pragma once

// Graphs as dense weight matrices.

#include <bit>

#include "partitions.hpp"
#include "rng.hpp"

namespace spectral::test {

inline void join(Matrix& graph, int i, int j, double weight = 1) {
  graph(i, j) = graph(j, i) = weight;
}

inline Matrix isolated(int size) { return Matrix::Zero(size, size); }

inline Matrix clique(int size) {
  return tabulate_pairs(size, [](int, int) { return 1; });
}

inline Matrix path(int size) {
  return tabulate_pairs(size, [](int i, int j) { return j == i + 1; });
}

inline Matrix cycle(int size) {
  return tabulate_pairs(size, [&](int i, int j) { return j == i + 1 || j == i + size - 1; });
}

inline Matrix star(int size) {
  return tabulate_pairs(size, [](int i, int) { return i == 0; });
}

inline Matrix hypercube(int dimensions) {
  return tabulate_pairs(1 << dimensions, [](int i, int j) {
    return std::has_single_bit(static_cast<unsigned>(i ^ j));
  });
}

/// The Cartesian product, whose Laplacian eigenvalues are the sums of one from each factor.
inline Matrix product_of(const Matrix& a, const Matrix& b) {
  const int n = rows_in(b);
  return tabulate_pairs(a.rows() * n, [&](int i, int j) {
    return (i % n == j % n ? a(i / n, j / n) : 0) + (i / n == j / n ? b(i % n, j % n) : 0);
  });
}

inline Matrix disjoint(const std::vector<Matrix>& parts) {
  int size = 0;
  for (const Matrix& part : parts) size += rows_in(part);
  Matrix graph = isolated(size);
  int first = 0;
  for (const Matrix& part : parts) {
    graph.block(first, first, part.rows(), part.rows()) = part;
    first += rows_in(part);
  }
  return graph;
}

inline Matrix copies_of(const Matrix& part, int count) {
  return disjoint(std::vector<Matrix>(count, part));
}

/// The first vertex of each clique is joined to that of the next.
inline Matrix ring_of_cliques(int cliques, int size, double link = 1) {
  Matrix graph = copies_of(clique(size), cliques);
  for (int c = 0; c < cliques; ++c) join(graph, c * size, (c + 1) % cliques * size, link);
  return graph;
}

/// Two cliques of 20, joined by one edge.
inline Matrix barbell() { return ring_of_cliques(2, 20); }

inline Matrix random_tree(int size, Rng rng) {
  Matrix graph = isolated(size);
  for (int i = 1; i < size; ++i) join(graph, i, rng.between(0, i - 1));
  return graph;
}

/// Each edge is there with one chance inside a group and another across.
inline Matrix planted(const std::vector<int>& sizes, double inside, double across,
                      Rng rng = Rng(1)) {
  const Labels group = groups_of(sizes);
  return tabulate_pairs(std::ssize(group), [&](int i, int j) {
    return rng.chance(group[i] == group[j] ? inside : across);
  });
}

/// Multiplies each edge by a random factor from `lightest` to 1.
inline Matrix reweighted(const Matrix& graph, double lightest, Rng rng = Rng(1)) {
  return tabulate_pairs(graph.rows(), [&](int i, int j) {
    return graph(i, j) > 0 ? graph(i, j) * rng.log_uniform(lightest, 1) : 0;
  });
}

/// The component of each vertex, numbered by first appearance.
inline Labels components_of(const Matrix& graph) {
  Labels component(graph.rows(), -1);
  for (int root = 0; root < graph.rows(); ++root) {
    for (std::vector<int> open{root}; !open.empty();) {
      const int i = open.back();
      open.pop_back();
      if (component[i] >= 0) continue;
      component[i] = root;
      for (int j = 0; j < graph.rows(); ++j) {
        if (graph(j, i) > 0) open.push_back(j);
      }
    }
  }
  return renumbered(component);
}

inline int count_components(const Matrix& graph) {
  const Labels component = components_of(graph);
  return 1 + *std::max_element(component.begin(), component.end());
}

}  // namespace spectral::test
