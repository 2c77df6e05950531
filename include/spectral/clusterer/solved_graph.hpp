#pragma once

#include "spectral/core/components.hpp"
#include "spectral/eigen/eigenpairs.hpp"
#include "spectral/geometry/geometry.hpp"
#include "spectral/laplacian/pencil.hpp"

namespace spectral {

/// A graph with its lowest eigenpairs: all that a rule for k and a clusterer have to go on.
///
/// Strays, the vertices of components that were left out of the eigenproblem, have the mass and the
/// eigenvector entries of their host, the vertex whose label they would otherwise take.
struct SolvedGraph {
  Graph graph{};
  Pencil pencil{};
  Eigenpairs pairs{};
  detail::Components components{};
  int kept_components = 0;     ///< The others, which are smaller, hold the strays.
  detail::Array<int> hosts{};  ///< For each component of strays.
  /// The vertices as points, if the input has distances between all.
  std::shared_ptr<const Space> points{};
  Eigen::VectorXd weights_without_strays{};

  [[nodiscard]] bool has_strays() const { return kept_components < components.count(); }
  [[nodiscard]] bool is_stray(Index i) const {
    return has_strays() && components.of[i] >= kept_components;
  }

  /// The vertex itself, or a stray's host.
  [[nodiscard]] int host(Index i) const {
    return is_stray(i) ? hosts[components.of[i]] : static_cast<int>(i);
  }

  /// How many points each vertex stands for, and 0 for a stray; empty if each stands for one.
  [[nodiscard]] Span<const double> weights() const {
    return has_strays() ? weights_without_strays : graph.vertex_weights();
  }
};

namespace detail {

/// Eigenvalue j on the scale of L_sym, whatever the Laplacian: the first is 0, and noise is near 1.
inline double relative_value(const Eigenpairs& pairs, Index j) {
  const double first = pairs.values[0];
  return (pairs.values[j] - first) / std::max(pairs.bound / 2 - first, pairs.bound / 100);
}

/// How many times longer a random walk remembers eigenvector k than the next; 1 if there is none.
/// In a dense graph it forgets all within a step, so the ratio is of what one step leaves.
inline double gap_after(const Eigenpairs& pairs, int k) {
  if (pairs.values.size() <= k) return 1;
  const double last = std::max(relative_value(pairs, k - 1), 1e-300);
  const double next = relative_value(pairs, k);
  return std::max(next / last, next < 1 ? (1 - last) / (1 - next) : 1);
}

/// Throws unless a policy gave each vertex a label below `clusters`.
inline void check_labels(Span<const int> labels, Index vertices, int clusters,
                         std::string_view role) {
  if (labels.size() != vertices) {
    fail("the ", role, " gave ", labels.size(), " labels; it must give one for each of the ",
         vertices, " rows");
  }
  for (const int label : labels) {
    if (label < 0 || label >= clusters) {
      fail("the ", role, " gave label ", label, "; it must be from 0 to ", clusters - 1);
    }
  }
}

}  // namespace detail
}  // namespace spectral
