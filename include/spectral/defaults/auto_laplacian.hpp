#pragma once

#include "spectral/defaults/tuning.hpp"
#include "spectral/laplacian/regularized.hpp"

namespace spectral {

namespace detail {

/// Adds the edges that the copies of a point would have among themselves, at the mean weight. A far
/// point with many copies then has a low eigenvalue, as a far group has.
inline void count_edges_among_copies(const Graph& graph, Eigen::VectorXd& mass) {
  const Eigen::VectorXd& copies = graph.vertex_weights();
  double pairs = 0;
  for (int i = 0; i < graph.size(); ++i) {
    graph.for_each_neighbor(i, [&](int j, double) { pairs += copies[i] * copies[j]; });
  }
  if (pairs == 0) return;
  const double mean_weight = graph.degrees().sum() / pairs;
  const double single = copies.minCoeff();
  for (int i = 0; i < graph.size(); ++i) {
    if (copies[i] >= tuning::least_group * single)
      mass[i] += mean_weight * copies[i] * (copies[i] - single);
  }
}

template <class = void>
Pencil default_pencil(const Graph& graph) {
  const double tau = graph.facts().network ? tuning::regularization * graph.degrees().mean() : 0;
  Pencil pencil = RegularizedLaplacian{.tau = tau}.pencil(graph);
  if (graph.facts().follows_points && graph.vertex_weights().size() > 0)
    count_edges_among_copies(graph, pencil.mass);
  pencil.economical = true;
  return pencil;
}

}  // namespace detail

/// The default: L_sym without the tiny components. A given affinity that looks like a network is
/// regularised, which would ruin a mesh or a graph on points.
struct AutoLaplacian {
  static constexpr std::string_view name = "AutoLaplacian";

  [[nodiscard]] static Pencil pencil(const Graph& graph) { return detail::default_pencil(graph); }
};

}  // namespace spectral
