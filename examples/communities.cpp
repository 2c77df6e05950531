// Communities in a network, and how well each stands apart.
//   communities [EDGE_LIST [COMMUNITIES]]

#include <print>
#include <spectral/spectral.hpp>

#include "support/arguments.hpp"
#include "support/check.hpp"
#include "support/read/formats.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"

using namespace examples;

namespace {

spectral::Result<double> show_communities(const Network& network, std::optional<int> communities) {
  spectral::ClusterCount count = spectral::AutoK{.min = 2, .max = 20};
  if (communities) count = *communities;
  auto result = spectral::SpectralClustering{}.fit_affinity(weight_matrix(network), count);

  // Modularity is the share of weight inside communities, less what chance would put there.
  // Conductance is the share of a community's weight that leaves it.
  const spectral::Report& report = result.report;
  std::println("modularity {:.3f}\ncommunity    size  conductance  members", report.modularity);
  for (int community = 0; community < result.clusters; ++community) {
    std::string members;
    for (int vertex = 0; vertex < network.vertices; ++vertex) {
      if (result.labels[vertex] == community) members += ' ' + network.names[vertex];
    }
    std::println("{:9}{:8}{:13.3f} {}", community, report.sizes[community],
                 report.conductance[community], printable(members));
  }
  return result;
}

}  // namespace

int main(int argc, char** argv) try {
  const Arguments arguments(argc, argv, 2);
  if (!arguments.empty()) {
    show_communities(read_edge_list(read_source(arguments[0])), arguments.positive<int>(1));
    return 0;
  }

  const auto planted = planted_communities(5, 200, 7);
  const auto result = show_communities(planted.data, std::nullopt);
  expect(agreement(result.labels, planted.truth) > 0.99, "the planted communities are found");
  // One link in eight goes anywhere, and four in five of those leave: a tenth in all.
  expect(std::abs(result.report.modularity - (0.9 - 0.2)) < 0.02, "the modularity is near 0.7");
  for (const double conductance : result.report.conductance) {
    expect(std::abs(conductance - 0.1) < 0.02, "each conductance is near 0.1");
  }
} catch (const std::exception& error) {
  return failure(error);
}
