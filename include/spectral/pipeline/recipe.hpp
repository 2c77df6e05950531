#pragma once

// Where policy types end. Everything after this sees a `Recipe`, so it is compiled only once.

#include <functional>

#include "spectral/concepts.hpp"
#include "spectral/geometry/neighbors.hpp"
#include "spectral/graph/checks.hpp"
#include "spectral/kernel/pair_kernel.hpp"

namespace spectral::detail {

struct KernelStep {
  KernelChoice choice{};
  bool uses_rows = false;
  std::function<int(int points)> neighbors_needed = [](int) { return 0; };
};

struct GraphStep {
  std::string_view name{};
  std::function<Graph(Geometry&, const KernelChoice&)> build{};
  std::function<std::vector<int>(Geometry&)> merge = [](Geometry&) { return std::vector<int>(); };
  Numbering numbering = Numbering::rows;
  Neighbors neighbors{};
};

struct LaplacianStep {
  std::string_view name{};
  std::function<Pencil(const Graph&)> pencil{};
};

struct ClustererStep {
  std::string_view name{};
  std::function<std::vector<int>(const Embedding&)> label{};
  std::function<int(const Graph&, int clusters)> vectors_needed = plenty_of_vectors;
};

struct Recipe {
  KernelStep kernel{};
  GraphStep graph{};
  LaplacianStep laplacian{};
  std::function<Eigenpairs(const Eigenproblem&)> solve{};
  ClusterCount count{};
  ClustererStep clusterer{};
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
      if (!is_within(values[t], 0, heaviest_weight)) {
        fail("the kernel gave ", values[t], " for rows ", first, " and ", second,
             "; a weight must be finite and not negative");
      }
    }
  }};
}

template <KernelPolicy P>
void adopt(Recipe& recipe, const P& kernel) {
  recipe.kernel.choice.bind = [kernel](Geometry& geometry) -> Similarity {
    geometry.run().report().kernel = name_of<P>();
    if constexpr (BindsToGeometry<P>) {
      return kernel.bind(geometry);
    } else {
      return bind_weights(kernel, geometry);
    }
  };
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
      return graph_from_edges(edges, geometry, kernel.bind(geometry));
    }
  }};
  if constexpr (requires(Geometry& geometry) { graph.merge(geometry); }) {
    recipe.graph.merge = [graph](Geometry& geometry) { return graph.merge(geometry); };
  }
  if constexpr (requires { Numbering{P::numbering}; }) recipe.graph.numbering = P::numbering;
  if constexpr (requires { requires std::same_as<decltype(P::neighbors), Neighbors>; }) {
    recipe.graph.neighbors = graph.neighbors;
  }
}

template <LaplacianPolicy P>
void adopt(Recipe& recipe, const P& laplacian) {
  recipe.laplacian = {name_of<P>(),
                      [laplacian](const Graph& graph) { return laplacian.pencil(graph); }};
}

template <SolverPolicy P>
void adopt(Recipe& recipe, const P& solver) {
  recipe.solve = [solver](const Eigenproblem& problem) { return solver.solve(problem); };
}

template <CountPolicy P>
void adopt(Recipe& recipe, const P& rule) {
  recipe.count = rule;
}

template <ClustererPolicy P>
void adopt(Recipe& recipe, const P& clusterer) {
  recipe.clusterer = {
      name_of<P>(), [clusterer](const Embedding& embedding) { return clusterer.label(embedding); }};
  if constexpr (requires(const Graph& graph) { clusterer.vectors_needed(graph, 1); }) {
    recipe.clusterer.vectors_needed = [clusterer](const Graph& graph, int clusters) {
      return clusterer.vectors_needed(graph, clusters);
    };
  }
}

template <class... Choices>
void adopt(Recipe& recipe, const std::variant<Choices...>& choice) {
  std::visit([&](const auto& policy) { adopt(recipe, policy); }, choice);
}

}  // namespace spectral::detail
