#pragma once

// An input, with policies and options drawn for it.

#include "inputs.hpp"
#include "textbook.hpp"

namespace spectral::test {

enum class Rule : std::uint8_t { none, eigengap, auto_k };

struct Problem {
  bool single = false;  ///< Whether to fit in float, which holds the input exactly.
  bool given = false;   ///< Whether the input is an affinity rather than points.
  Sample input{};
  Matrix distance{};
  // The defaults have no definition.
  DefinedKernel kernel{"AutoKernel", AutoKernel{}, {}};
  DefinedGraph graph{"AutoGraph", AutoGraph{}, {}};
  AnyLaplacian laplacian{};
  AnyClusterer clusterer{};
  int k = 1;  ///< With a rule, the most that it may choose.
  Rule rule = Rule::none;
  Options options{};

  [[nodiscard]] int size() const { return rows_in(input.matrix); }

  [[nodiscard]] ClusterCount count() const {
    if (rule == Rule::eigengap) return Eigengap{.min = 1, .max = k};
    if (rule == Rule::auto_k) return AutoK{.min = 1, .max = k};
    return k;
  }

  [[nodiscard]] std::string description() const {
    const std::array rules{"k = ", "Eigengap to ", "AutoK to "};
    return concat(input.name, "; n = ", size(), "; ", rules[static_cast<int>(rule)], k, "; ",
                  single ? "float; " : "double; ",
                  given ? "" : kernel.name + " " + graph.name + " ", policy_name(laplacian), " ",
                  policy_name(clusterer), "; ", name(options.solver), " to ", options.tolerance);
  }
};

inline int draw_size(Rng& rng) {
  if (rng.chance(0.003)) return rng.between(520, 800);
  return rng.chance(0.3) ? rng.between(2, 40) : static_cast<int>(rng.log_uniform(40, 300));
}

inline std::optional<int> draw_neighbors(int n, Rng& rng) {
  if (rng.chance(0.4)) return {};
  return rng.between(1, rng.chance(0.1) ? n - 1 : std::min(n - 1, 20));
}

inline DefinedLength draw_length(const Matrix& distance, Rng& rng) {
  if (rng.chance(0.25)) return tree_length();
  if (rng.chance(0.5)) return mean_length(draw_neighbors(rows_in(distance), rng));
  return fixed_length(mean_length().definition(distance) * rng.log_uniform(0.2, 30));
}

inline DefinedKernel draw_kernel(const Matrix& distance, Rng& rng) {
  if (rng.chance(0.2)) return unweighted();
  if (rng.chance(0.3)) return local_gaussian(draw_neighbors(rows_in(distance), rng));
  const DefinedLength sigma = draw_length(distance, rng);
  return rng.chance(0.6) ? gaussian(sigma) : exponential(sigma);
}

inline DefinedGraph draw_graph_policy(const Matrix& distance, Rng& rng) {
  if (rng.chance(0.2)) return full_graph();
  if (rng.chance(0.25)) return epsilon_graph(draw_length(distance, rng));
  const std::optional<int> count = draw_neighbors(rows_in(distance), rng);
  if (rng.chance(0.35)) return mutual_knn_graph(count);
  return knn_graph(count, rng.chance(0.3) ? Symmetry::mean : Symmetry::either);
}

inline Problem draw_problem(Rng rng) {
  Problem problem{.single = rng.chance(0.25), .given = rng.chance(0.45)};
  const int about = draw_size(rng);
  problem.input = problem.given ? draw_graph(about, problem.single, rng)
                                : draw_points(about, problem.single, rng);
  if (problem.single) problem.input.matrix = rounded_to_float(problem.input.matrix);
  if (!problem.given) problem.distance = euclidean_distances(problem.input.matrix);

  if (rng.chance(0.88)) {
    if (!problem.given && rng.chance(0.9)) problem.kernel = draw_kernel(problem.distance, rng);
    if (!problem.given && rng.chance(0.9)) problem.graph = draw_graph_policy(problem.distance, rng);
    if (rng.chance(0.92)) problem.laplacian = rng.pick(named_laplacians());
    problem.clusterer = rng.pick(all_clusterers());
  }
  // The default graph merges copies, which may leave too few points for a kernel's named neighbour.
  const bool has_copies = (problem.distance.array() == 0).count() > problem.size();
  if (has_copies && problem.kernel.definition && !problem.graph.definition)
    problem.kernel = gaussian();

  const int n = problem.size();
  problem.k = rng.between(1, std::min(n, rng.chance(0.8) ? 8 : 30));
  if (n <= 80 && rng.chance(0.2)) problem.k = n - rng.between(0, std::min(n - 1, 3));
  if (rng.chance(0.15)) problem.rule = rng.chance(0.5) ? Rule::eigengap : Rule::auto_k;
  problem.options = {.seed = rng.bits(),
                     .threads = rng.chance(0.1) ? 2 : 1,
                     .tolerance = rng.pick<double>({1e-2, 1e-2, 1e-2, 1e-4, 1e-8}),
                     .solver = rng.chance(0.3) ? Solver::automatic : rng.pick(all_solvers())};
  return problem;
}

}  // namespace spectral::test
