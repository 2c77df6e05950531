#pragma once

// Awkward point sets and graphs of about a given size.

#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

struct Sample {
  std::string name;
  Matrix matrix;
};

inline std::vector<int> random_split(int size, Rng& rng) {
  std::vector<int> sizes;
  for (int parts = rng.between(2, 8); parts > 1 && size > 1; --parts) {
    sizes.push_back(rng.between(1, std::min(size - 1, 2 * size / parts + 1)));
    size -= sizes.back();
  }
  sizes.push_back(size);
  return sizes;
}

inline Sample draw_point_layout(int n, int dimensions, Rng& rng) {
  const Rng fresh(rng.bits());
  switch (rng.between(0, 7)) {
    case 0:
      return {"uniform", uniform_points(n, dimensions, fresh)};
    case 1:
      return {"lattice", lattice(n, dimensions)};
    case 2:
      return {"integers", integer_points(n, dimensions, rng.between(1, 12), fresh)};
    case 3: {
      const int distinct = rng.between(1, n);
      std::vector<int> rows(n);
      for (int& row : rows) row = rng.between(0, distinct - 1);
      return {"duplicates", select_rows(normal_points(distinct, dimensions, fresh), rows)};
    }
    case 4: {
      Matrix points = normal_points(n, dimensions, fresh);
      for (int i = std::max(0, n - rng.between(1, 4)); i < n; ++i)
        points.row(i) *= rng.log_uniform(3, 1e5);
      return {"outliers", points};
    }
    case 5: {
      Matrix points = normal_points(n, dimensions, fresh);
      for (int i = 0; i < n; ++i) points.row(i) *= std::pow(1e-6, 1.0 * i / n);
      return {"funnel", points};
    }
    default: {
      const BlobLayout layout{dimensions, rng.log_uniform(2, 200), rng.bits()};
      return {"blobs", blobs(random_split(n, rng), layout)};
    }
  }
}

/// Scales are powers of two and offsets are whole, so that ties stay exact.
inline Sample draw_points(int n, bool single, Rng& rng) {
  const int dimensions = rng.pick<int>({1, 2, 2, 2, 3, 3, 6, 9, 20, 70});
  Sample points = draw_point_layout(n, dimensions, rng);
  points.name += concat(" in ", dimensions, "-D");
  if (rng.chance(0.15)) {
    points.matrix.array() += single ? 1e4 : 1e9;
    points.name += ", far from the origin";
  }
  if (rng.chance(0.3)) {
    const int exponent = single ? rng.between(-80, 80) : rng.between(-900, 900);
    points.matrix *= std::ldexp(1.0, exponent);
    points.name += concat(", times 2^", exponent);
  }
  return points;
}

inline Sample draw_graph_layout(int n, Rng& rng) {
  const Rng fresh(rng.bits());
  const int side = rng.between(1, static_cast<int>(std::sqrt(n)));
  switch (rng.between(0, 10)) {
    case 0:
      return {"star", star(n)};
    case 1:
      return {"path", path(n)};
    case 2:
      return {"tree", random_tree(n, fresh)};
    case 3:
      return {"torus", product_of(cycle(side), cycle(n / side))};
    case 4:
      return {"hypercube", hypercube(static_cast<int>(std::log2(n)))};
    case 5:
      return {"ring of cliques",
              ring_of_cliques(n / (side + 1) + 2, side + 1, rng.log_uniform(1e-12, 1))};
    case 6:
      return {"equal components", copies_of(random_tree(n / side, fresh), side)};
    case 7:
      return {"clique", clique(n)};
    case 8:
      return {"random graph", planted({n}, rng.log_uniform(0.5, 20) / n, 0, fresh)};
    default: {
      const double inside = rng.log_uniform(0.05, 1);
      const double across = inside * rng.log_uniform(1e-3, 0.3);
      return {"planted partition", planted(random_split(n, rng), inside, across, fresh)};
    }
  }
}

inline Sample draw_graph(int n, bool single, Rng& rng) {
  Sample graph = draw_graph_layout(n, rng);
  if (rng.chance(0.4)) {
    const int orders = rng.pick<int>({1, 3, 6, 12});
    graph.matrix = reweighted(graph.matrix, std::pow(0.1, orders), Rng(rng.bits()));
    graph.name += concat(", weights across ", orders, " orders");
  }
  if (rng.chance(0.3)) {
    const int size = rng.pick<int>({1, 1, 2, 5});
    for (int added = rng.between(1, 5); added > 0; --added) {
      const int first = rows_in(graph.matrix);
      const double link = rng.chance(0.2) ? 0 : rng.log_uniform(1e-12, 1e-2);
      graph.matrix = disjoint({graph.matrix, clique(size)});
      join(graph.matrix, first, rng.between(0, first - 1), link);
    }
    graph.name += concat(", weakly attached ", size, "-cliques");
  }
  if (rng.chance(0.3)) {
    const int exponent = single ? rng.between(-50, 50) : rng.between(-700, 700);
    graph.matrix *= std::ldexp(1.0, exponent);
    graph.name += concat(", times 2^", exponent);
  }
  if (rng.chance(0.5)) {
    const Matrix ordered = graph.matrix;
    const std::vector<int> order = rng.permutation(rows_in(ordered));
    graph.matrix =
        tabulate_pairs(ordered.rows(), [&](int i, int j) { return ordered(order[i], order[j]); });
  }
  return graph;
}

}  // namespace spectral::test
