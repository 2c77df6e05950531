#pragma once

// Some clusters of a graph, cut into a few hundred pieces, and how alike the pieces are.

#include "spectral/core/contract.hpp"
#include "spectral/eigen/precompiled.hpp"
#include "spectral/guidance/tuning.hpp"

namespace spectral::detail {

struct Pieces {
  Graph graph;            ///< With the summed weights between them.
  Array<double> volumes;  ///< Positive.
  Array<int> labels;      ///< No piece crosses a border.
  Array<int> of_vertex;
};

/// The graph on `vertices`. `number` gives each one's place among them, and -1 for the others.
inline Graph induced_graph(const Graph& graph, Span<const int> vertices, const Array<int>& number,
                           Run& run) {
  const auto for_each_kept = [&](Index i, const auto& visit) {
    graph.for_each_neighbor(vertices[i], [&](int j, double weight) {
      if (weight > 0 && number[j] >= 0) visit(number[j], weight);
    });
  };
  Array<int> sizes(vertices.size(), 0);
  run.parallel_for(vertices.size(), graph.grain(), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) for_each_kept(i, [&](int, double) { ++sizes[i]; });
  });
  Graph part(sizes, run);
  part.write_rows(run, [&](int i, Graph::NewRow row) {
    for_each_kept(i, [&](int j, double weight) {
      *row.neighbors++ = j;
      *row.weights++ = weight;
    });
  });
  return part;
}

/// From the smallest up, each small piece joins the neighbour in its cluster that it is best linked
/// to for that one's volume. Those that have none are lumped. Returns each piece's leader.
inline Array<int> piece_leaders(const Pieces& pieces, int clusters, int wanted, Run& run) {
  const int count = pieces.graph.size();
  Array<double> volumes = pieces.volumes;
  const double large = std::accumulate(volumes.begin(), volumes.end(), 0.0) / wanted;
  Array<std::pair<double, int>> order;
  for (int piece = 0; piece < count; ++piece) {
    if (volumes[piece] <= large) order.push_back({volumes[piece], piece});
  }
  std::sort(order.begin(), order.end());
  Array<int> leader = sequence(count);
  Array<std::uint8_t> leads(count, 0);
  Array<int> lump(clusters, -1);
  for (Index t = 0, left = count; t < order.size() && left > wanted; ++t) {
    if (t % 1024 == 0) run.advance();
    const int piece = order[t].second;
    if (leads[piece] != 0) continue;
    std::pair<double, int> best{0, -1};
    pieces.graph.for_each_neighbor(piece, [&](int j, double weight) {
      if (pieces.labels[j] != pieces.labels[piece]) return;
      best = std::max(best, {weight / volumes[leader[j]], leader[j]});
    });
    int& lumped = lump[pieces.labels[piece]];
    if (best.second < 0 && lumped < 0) lumped = piece;
    leader[piece] = best.second < 0 ? lumped : best.second;
    leads[leader[piece]] = 1;
    if (leader[piece] == piece) continue;
    volumes[leader[piece]] += volumes[piece];
    --left;
  }
  return leader;
}

/// About `wanted` pieces of like volume, or the vertices if they are fewer.
inline Pieces pieces_of(Graph graph, Array<int> labels, int clusters, int wanted, Run& run) {
  Array<double> volumes(graph.degrees());
  const double mean = graph.degrees().mean();
  for (double& volume : volumes) volume = mean > 0 ? volume + 1e-6 * mean : 1;
  Array<int> themselves = sequence(graph.size());
  Pieces pieces{std::move(graph), std::move(volumes), std::move(labels), std::move(themselves)};
  while (pieces.graph.size() > wanted) {
    Array<int> parent = piece_leaders(pieces, clusters, wanted, run);
    const int count = renumber(parent, parent.size());
    if (count == parent.size()) break;
    Pieces coarser{contract(pieces.graph, parent, Groups(parent, count), run),
                   Array<double>(count, 0.0), Array<int>(count), std::move(pieces.of_vertex)};
    for (Index piece = 0; piece < parent.size(); ++piece) {
      coarser.volumes[parent[piece]] += pieces.volumes[piece];
      coarser.labels[parent[piece]] = pieces.labels[piece];
    }
    for (int& piece : coarser.of_vertex) piece = parent[piece];
    pieces = std::move(coarser);
  }
  return pieces;
}

/// The cosines between the pieces in an embedding where mode j of the random walk is scaled by
/// 1 / (lambda_j + e), plus a little for sharing a cluster. `shares` are the pieces' parts of the
/// volume. e is at least the eigenvalue of a cut that counts as free.
inline Block<float> likeness_of(const Pieces& pieces, const Array<double>& shares, int clusters) {
  const int count = pieces.graph.size();
  Block<double> laplacian = RowMatrix<double>::Zero(count, count);
  for (int p = 0; p < count; ++p) {
    pieces.graph.for_each_neighbor(p, [&](int q, double weight) {
      laplacian(p, q) = -weight / std::sqrt(pieces.volumes[p]) / std::sqrt(pieces.volumes[q]);
    });
    laplacian(p, p) = pieces.graph.degrees()[p] / pieces.volumes[p];
  }
  SymmetricEigen<double> modes = symmetric_eigen(laplacian);
  const double fading = tuning::fading_value * modes.values[std::min(clusters, count - 1)] +
                        tuning::free_cut * clusters / static_cast<double>(pieces.of_vertex.size());
  for (int p = 0; p < count; ++p) {
    for (int j = 0; j < count; ++j) {
      modes.vectors(p, j) *= fading / (modes.values[j] + fading) / std::sqrt(shares[p]);
    }
  }
  Block<double> dots = product(strided(modes.vectors), strided(modes.vectors).transposed());
  Array<double> lengths;  // less the constant mode, whose part in each product is 1
  for (int p = 0; p < count; ++p) lengths.push_back(std::sqrt(std::max(dots(p, p) - 1, 1e-9)));
  double within = 0;
  double together = 0;
  for (int p = 0; p < count; ++p) {
    for (int q = 0; q < count; ++q) {
      dots(p, q) = (dots(p, q) - 1) / (lengths[p] * lengths[q]);
      const double both = pieces.labels[p] == pieces.labels[q] ? shares[p] * shares[q] : 0;
      within += both * dots(p, q);
      together += both;
    }
  }
  Block<float> likeness(count, count);
  for (int p = 0; p < count; ++p) {
    for (int q = 0; q < count; ++q) {
      const double same = (pieces.labels[p] == pieces.labels[q] ? 1 : 0) - together;
      likeness(p, q) =
          static_cast<float>(dots(p, q) + tuning::first_opinion * within / together * same);
    }
  }
  return likeness;
}

}  // namespace spectral::detail
