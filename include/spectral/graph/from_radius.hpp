#pragma once

#include "spectral/core/graph.hpp"
#include "spectral/core/random.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral::detail {

/// The graph on all pairs, without those farther apart than `radius`.
inline Graph complete_graph(Geometry& geometry, const Similarity& similarity, double radius) {
  Graph graph = Graph::complete(geometry.size(), geometry.run());
  graph.write_rows(geometry.run(), [&](int i, const Graph::NewRow& row) {
    const Span<const int> all(row.neighbors, row.size);
    geometry.space().distances(i, all, row.weights);
    Array<int> beyond(1, i);
    for (int j = 0; j < row.size && radius < unlimited; ++j) {
      if (row.weights[j] > radius) beyond.push_back(j);
    }
    // A kernel is never asked about a point and itself.
    similarity.weigh(i, all.slice(0, i), row.weights);
    similarity.weigh(i, all.slice(i + 1, row.size), row.weights + i + 1);
    for (const int j : beyond) row.weights[j] = 0;
  });
  return graph;
}

/// The share of all pairs that are within `radius`, estimated from a sample.
inline double share_within(Geometry& geometry, double radius) {
  if (radius == unlimited) return 1;
  const Array<int> sample =
      Random(0).sample(geometry.size(), std::clamp(50'000'000 / geometry.size(), 16, 256));
  const double pairs =
      geometry.run().parallel_sum(sample.size(), 8, 0.0, [&](Index begin, Index end, double& sum) {
    geometry.space().within(radius, Span<const int>(sample).slice(begin, end),
                            [&](int, Span<const int> nearby, Span<const double>) {
      sum += static_cast<double>(nearby.size());
    }, geometry.run());
  });
  return pairs / static_cast<double>(sample.size()) / geometry.size();
}

/// Listing the columns costs more than storing the zeros above this share of all pairs.
inline constexpr double complete_share = 0.5;

/// The graph on the pairs within `radius`, which are about `share` of all, and on the `links`.
inline Graph graph_from_radius(Geometry& geometry, const Similarity& similarity, double radius,
                               double share, Span<const Link> links) {
  Run& run = geometry.run();
  const int n = geometry.size();
  // The sample may overstate the size, so only a clear excess is refused before counting.
  if (12 * share * n * n > 1.5 * run.memory_left()) {
    Graph::require_memory(share * n * n, run);
  }
  const Array<int> all = sequence(n);
  // The search leaves only the neighbours, so that they take a third of the graph's memory.
  constexpr Index grain = 256;
  Array<Array<int>> found(divide_up(n, grain));
  Array<int> sizes(n);
  run.parallel_for(n, grain, Until{0.7}, [&](Index begin, Index end) {
    Array<int> part;
    geometry.space().within(radius, Span<const int>(all).slice(begin, end),
                            [&](int i, Span<const int> nearby, Span<const double>) {
      sizes[i] = static_cast<int>(nearby.size());
      part.insert(part.end(), nearby.begin(), nearby.end());
    }, run);
    found[begin / grain] = Array<int>(Span<const int>(part));  // with no room to spare
  });
  for (const Link& link : links) {
    ++sizes[link.from];
    ++sizes[link.to];
  }
  Graph graph(sizes, run);
  for (const Link& link : links) {
    for (const auto& [i, j] : {std::pair(link.from, link.to), std::pair(link.to, link.from)}) {
      graph.unfinished_row(i).neighbors[--sizes[i]] = j;
      graph.unfinished_row(i).weights[sizes[i]] = link.length;
    }
  }
  run.parallel_for(n, grain, Until{1}, [&](Index begin, Index end) {
    const Array<int> part = std::move(found[begin / grain]);
    const int* nearby = part.data();
    for (auto i = static_cast<int>(begin); i < end; nearby += sizes[i++]) {
      graph.write_row(i, [&](const Graph::NewRow& row) {
        std::copy_n(nearby, sizes[i], row.neighbors);
        geometry.space().distances(i, {nearby, sizes[i]}, row.weights);
        similarity.weigh(i, {row.neighbors, row.size}, row.weights);
      });
    }
  });
  return graph;
}

}  // namespace spectral::detail
