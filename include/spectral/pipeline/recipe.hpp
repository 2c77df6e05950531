#pragma once

// Where policy types end. Everything after this sees a `Recipe`, so it is compiled only once.

#include <functional>

#include "spectral/clusterer/auto_clusterer.hpp"
#include "spectral/concepts.hpp"
#include "spectral/graph/auto_graph.hpp"
#include "spectral/kernel/pair_kernel.hpp"
#include "spectral/laplacian/auto_laplacian.hpp"
#include "spectral/space/neighbors.hpp"

namespace spectral::detail {

struct KernelStep {
  KernelChoice choice{};
  bool uses_rows = false;
  std::function<int(int points)> neighbors_needed{};
};

struct GraphStep {
  std::string_view name = AutoGraph::name;
  std::function<Graph(Geometry&, const KernelChoice&)> build{};
  Numbering numbering = Numbering::rows;
  Neighbors neighbors{};
};

struct LaplacianStep {
  std::string_view name = AutoLaplacian::name;
  std::function<Pencil(const Graph&)> pencil{};  ///< Empty for the default.
};

struct ClustererStep {
  std::string_view name = AutoClusterer::name;
  std::function<std::vector<int>(const Embedding&)> label{};  ///< Empty for the default.
};

struct Recipe {
  KernelStep kernel{};
  GraphStep graph{.numbering = AutoGraph::numbering};
  LaplacianStep laplacian{};
  ClustererStep clusterer{};

  [[nodiscard]] bool default_affinity() const {
    return graph.name == AutoGraph::name && !kernel.choice.named;
  }
};

template <class P>
constexpr std::string_view name_of() {
  if constexpr (requires { std::string_view(P::name); }) {
    return P::name;
  } else {
    return "custom";
  }
}

/// A caller's kernel, whose weights are checked.
template <class P>
Similarity bind_weights(const P& kernel, const Geometry& geometry) {
  if constexpr (std::same_as<P, PairKernel>) {
    if (!kernel.weight) fail("PairKernel::weight is empty; it must be a function of two rows");
  }
  return {[&kernel, &geometry](int i, Span<const int> others, double* values) {
    for (Index t = 0; t < others.size(); ++t) {
      const int first = std::min(geometry.row(i), geometry.row(others[t]));
      const int second = std::max(geometry.row(i), geometry.row(others[t]));
      if constexpr (WeighsPairs<P>) {
        values[t] = static_cast<double>(kernel.weight(first, second));
      } else {
        values[t] = static_cast<double>(kernel.weight(values[t]));
      }
      if (!(values[t] >= 0 && values[t] <= 1e290)) {
        fail("the kernel gave ", values[t], " for rows ", first, " and ", second,
             "; a weight must be finite and not negative");
      }
    }
  }};
}

template <KernelPolicy P>
void adopt(Recipe& recipe, const P& kernel) {
  if constexpr (BindsToGeometry<P>) {
    recipe.kernel.choice = {name_of<P>(),
                            [kernel](Geometry& geometry) { return kernel.bind(geometry); }};
  } else {
    recipe.kernel.choice = {
        name_of<P>(), [kernel](Geometry& geometry) { return bind_weights(kernel, geometry); }};
  }
  recipe.kernel.uses_rows = WeighsPairs<P>;
  if constexpr (requires { kernel.neighbors_needed(1); }) {
    recipe.kernel.neighbors_needed = [kernel](int points) {
      return kernel.neighbors_needed(points);
    };
  }
}

template <GraphPolicy P>
void adopt(Recipe& recipe, const P& graph) {
  recipe.graph = {name_of<P>(), [graph](Geometry& geometry, const KernelChoice& kernel) {
    if constexpr (BuildsGraph<P>) {
      return graph.build(geometry, kernel);
    } else {
      const std::vector<Edge> edges = graph.edges(geometry);
      return graph_from_edges(edges, geometry, kernel.bind_or(AutoKernel{}, geometry));
    }
  }};
  if constexpr (requires { Numbering{P::numbering}; }) recipe.graph.numbering = P::numbering;
  if constexpr (requires {
                  { graph.neighbors } -> std::same_as<const Neighbors&>;
                })
    recipe.graph.neighbors = graph.neighbors;
}

template <LaplacianPolicy P>
void adopt(Recipe& recipe, const P& laplacian) {
  recipe.laplacian = {name_of<P>(),
                      [laplacian](const Graph& graph) { return laplacian.pencil(graph); }};
}

template <ClustererPolicy P>
void adopt(Recipe& recipe, const P& clusterer) {
  recipe.clusterer = {
      name_of<P>(), [clusterer](const Embedding& embedding) { return clusterer.label(embedding); }};
}

// Naming a default is the same as naming nothing.
inline void adopt(Recipe& /*recipe*/, const AutoKernel& /*kernel*/) {}
inline void adopt(Recipe& /*recipe*/, const AutoLaplacian& /*laplacian*/) {}
inline void adopt(Recipe& /*recipe*/, const AutoClusterer& /*clusterer*/) {}

template <class... Choices>
void adopt(Recipe& recipe, const std::variant<Choices...>& choice) {
  std::visit([&](const auto& policy) { adopt(recipe, policy); }, choice);
}

}  // namespace spectral::detail
