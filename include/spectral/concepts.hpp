#pragma once

// The six roles. A policy is any copyable type with one of its role's members; docs/policies/
// has a page on each.

#include <concepts>
#include <variant>
#include <vector>

#include "spectral/clusterer/embedding.hpp"
#include "spectral/count/cluster_count.hpp"
#include "spectral/eigen/eigenproblem.hpp"
#include "spectral/graph/from_edges.hpp"
#include "spectral/graph/kernel_choice.hpp"
#include "spectral/laplacian/pencil.hpp"

namespace spectral {
namespace detail {

template <class P>
concept WeighsDistances = requires(const P& kernel, double distance) {
  { kernel.weight(distance) } -> std::convertible_to<double>;
};

template <class P>
concept WeighsPairs = requires(const P& kernel, int row) {
  { kernel.weight(row, row) } -> std::convertible_to<double>;
};

template <class P>
concept BindsToGeometry = requires(const P& kernel, Geometry& geometry) {
  { kernel.bind(geometry) } -> std::convertible_to<Similarity>;
};

template <class P>
concept ListsEdges = requires(const P& graph, Geometry& geometry) {
  { graph.edges(geometry) } -> std::convertible_to<std::vector<Edge>>;
};

template <class P>
concept BuildsGraph = requires(const P& graph, Geometry& geometry, const KernelChoice& kernel) {
  { graph.build(geometry, kernel) } -> std::convertible_to<Graph>;
};

}  // namespace detail

/// Turns a distance, or a pair of rows, into a weight.
template <class P>
concept KernelPolicy =
    detail::WeighsDistances<P> || detail::WeighsPairs<P> || detail::BindsToGeometry<P>;

/// Chooses the edges.
template <class P>
concept GraphPolicy = detail::ListsEdges<P> || detail::BuildsGraph<P>;

/// States the eigenproblem.
template <class P>
concept LaplacianPolicy = requires(const P& laplacian, const Graph& graph) {
  { laplacian.pencil(graph) } -> std::convertible_to<Pencil>;
};

/// Finds its lowest eigenpairs.
template <class P>
concept SolverPolicy = requires(const P& solver, const Eigenproblem& problem) {
  { solver.solve(problem) } -> std::convertible_to<Eigenpairs>;
};

/// Gives each row of the embedding a label from 0 to `clusters` - 1.
template <class P>
concept ClustererPolicy = requires(const P& clusterer, const Embedding& embedding) {
  { clusterer.label(embedding) } -> std::convertible_to<std::vector<int>>;
};

namespace detail {

enum class Role : std::uint8_t { none, kernel, graph, laplacian, solver, count, clusterer };

template <class P>
inline constexpr Role role_of = KernelPolicy<P>      ? Role::kernel
                                : GraphPolicy<P>     ? Role::graph
                                : LaplacianPolicy<P> ? Role::laplacian
                                : SolverPolicy<P>    ? Role::solver
                                : CountPolicy<P>     ? Role::count
                                : ClustererPolicy<P> ? Role::clusterer
                                                     : Role::none;

/// A variant of policies for one role is a policy that is chosen at run time.
template <class First, class... Others>
inline constexpr Role role_of<std::variant<First, Others...>> =
    ((role_of<Others> == role_of<First>) && ...) ? role_of<First> : Role::none;

}  // namespace detail

template <class P>
concept Policy = detail::role_of<P> != detail::Role::none;

}  // namespace spectral
