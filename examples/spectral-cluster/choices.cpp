#include "choices.hpp"

#include <array>
#include <string_view>

#include "support/text.hpp"

namespace examples {
namespace {

[[noreturn]] void refuse(std::string_view flag, std::string_view text, std::string_view forms) {
  throw UsageError(join(flag, " is \"", printable(text), "\" but must be ", forms));
}

template <class Field, class Value>
void set_if_given(Field& field, const std::optional<Value>& value) {
  // NOLINTNEXTLINE(bugprone-optional-value-conversion): only some of the fields are optional.
  if (value) field = *value;
}

std::optional<spectral::Length> parse_length(std::string_view flag, std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (text == "mst") return spectral::LongestMstEdge{};
  if (text == "knn") return spectral::MeanKnnDistance{};
  if (text.starts_with("knn:")) {
    if (const auto m = parse<int>(text.substr(4))) return spectral::MeanKnnDistance{.neighbor = m};
  }
  if (const auto number = parse<double>(text)) return *number;
  refuse(flag, text, "a number, knn, knn:M or mst");
}

std::optional<spectral::Neighbors> parse_neighbors(std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (const auto count = parse<int>(text)) return *count;
  if (text.ends_with('%')) {
    const auto percent = parse<double>(text.substr(0, text.size() - 1));
    if (percent) return spectral::Fraction{*percent / 100};
  }
  const std::size_t dash = text.find('-');
  const auto min = parse<int>(text.substr(0, dash));
  const auto max = parse<int>(text.substr(dash + 1));
  if (min && max) return spectral::Searched{.min = *min, .max = max};
  refuse("--neighbors", text, "a count, a share such as 5%, or a range such as 3-30");
}

template <class Kernel>
Kernel with_sigma(const PolicySettings& policies) {
  Kernel kernel;
  set_if_given(kernel.sigma, parse_length("--sigma", policies.sigma));
  return kernel;
}

template <class Graph>
Graph with_neighbors(Graph graph, const PolicySettings& policies) {
  set_if_given(graph.neighbors, parse_neighbors(policies.neighbors));
  return graph;
}

AnyKernel choose_kernel(const PolicySettings& policies) {
  switch (policies.kernel) {
    case KernelName::gaussian:
      return with_sigma<spectral::Gaussian>(policies);
    case KernelName::exponential:
      return with_sigma<spectral::Exponential>(policies);
    case KernelName::local_gaussian: {
      spectral::LocalGaussian kernel;
      set_if_given(kernel.neighbor, policies.scale_neighbor);
      return kernel;
    }
    case KernelName::unweighted:
      return spectral::Unweighted{};
    default:
      return spectral::AutoKernel{};
  }
}

AnyGraph choose_graph(const PolicySettings& policies) {
  using spectral::Symmetry;
  switch (policies.graph) {
    case GraphName::knn: {
      const Symmetry symmetry = policies.mean_symmetry ? Symmetry::mean : Symmetry::either;
      return with_neighbors(spectral::KnnGraph{.symmetry = symmetry}, policies);
    }
    case GraphName::mutual_knn:
      return with_neighbors(spectral::MutualKnnGraph{}, policies);
    case GraphName::epsilon: {
      spectral::EpsilonGraph graph;
      set_if_given(graph.radius, parse_length("--radius", policies.radius));
      return graph;
    }
    case GraphName::full:
      return spectral::FullGraph{};
    case GraphName::grid: {
      const std::vector<int>& sides = policies.grid;
      if (sides.size() < 2 || sides.size() > 3) {
        throw UsageError("--graph grid needs --grid WxH or --grid WxHxD");
      }
      return spectral::GridGraph{.width = sides[0],
                                 .height = sides[1],
                                 .depth = sides.size() == 3 ? sides[2] : 1,
                                 .diagonals = policies.diagonals};
    }
    default:
      return with_neighbors(spectral::AutoGraph{}, policies);
  }
}

AnyLaplacian choose_laplacian(const PolicySettings& policies) {
  switch (policies.laplacian) {
    case LaplacianName::unnormalized:
      return spectral::UnnormalizedLaplacian{};
    case LaplacianName::random_walk:
      return spectral::RandomWalkLaplacian{};
    case LaplacianName::symmetric:
      return spectral::SymmetricLaplacian{};
    case LaplacianName::regularized:
      return spectral::RegularizedLaplacian{.tau = policies.tau};
    default:
      return spectral::AutoLaplacian{};
  }
}

AnyClusterer choose_clusterer(const PolicySettings& policies) {
  switch (policies.clusterer) {
    case ClustererName::kmeans: {
      spectral::KMeans clusterer;
      set_if_given(clusterer.restarts, policies.restarts);
      return clusterer;
    }
    case ClustererName::qr:
      return spectral::PivotedQr{};
    case ClustererName::discretize:
      return spectral::Discretize{};
    default:
      return spectral::AutoClusterer{};
  }
}

template <class Rule>
Rule with_range(const RunSettings& run) {
  Rule rule;
  set_if_given(rule.min, run.min_clusters);
  set_if_given(rule.max, run.max_clusters);
  return rule;
}

}  // namespace

AnyPipeline choose_pipeline(const PolicySettings& policies) {
  return AnyPipeline{choose_kernel(policies), choose_graph(policies), choose_laplacian(policies),
                     choose_clusterer(policies)};
}

spectral::ClusterCount choose_count(const RunSettings& run) {
  if (run.clusters == "auto") {
    auto rule = with_range<spectral::AutoK>(run);
    set_if_given(rule.same_within, run.same_within);
    return rule;
  }
  if (run.clusters == "eigengap") return with_range<spectral::Eigengap>(run);
  if (const auto count = parse<int>(run.clusters); count && *count > 0) return *count;
  refuse("-k", run.clusters, "a whole number from 1, auto or eigengap");
}

spectral::Options choose_options(const RunSettings& run) {
  using spectral::Search;
  using spectral::Solver;
  constexpr std::array solvers{Solver::automatic, Solver::dense, Solver::lanczos, Solver::chebyshev,
                               Solver::multilevel};
  constexpr std::array searches{Search::automatic, Search::exact, Search::approximate};

  spectral::Options options{.solver = solvers.at(static_cast<std::size_t>(run.solver)),
                            .search = searches.at(static_cast<std::size_t>(run.search))};
  set_if_given(options.seed, run.seed);
  set_if_given(options.threads, run.threads);
  set_if_given(options.tolerance, run.tolerance);
  set_if_given(options.memory_limit, run.memory_limit);
  return options;
}

}  // namespace examples
