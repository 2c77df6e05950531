// A policy is any copyable type with its role's member function. Here is one for each role.

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <iostream>
#include <spectral/spectral.hpp>

#include "support/check.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"

using namespace examples;

namespace {

// A kernel turns a distance into a weight.
struct Cauchy {
  static constexpr std::string_view name = "Cauchy";  // Optional; the report shows it.
  double scale = 1;

  [[nodiscard]] double weight(double distance) const {
    return 1 / (1 + std::pow(distance / scale, 2));
  }
};

// A graph lists its edges. This one joins neighbours that have enough neighbours in common.
struct SharedNeighbors {
  int neighbors = 20;
  int shared = 6;

  [[nodiscard]] std::vector<spectral::Edge> edges(spectral::Geometry& geometry) const {
    const spectral::NeighborTable table = geometry.nearest(neighbors);
    std::vector<spectral::Edge> kept;
    for (int i = 0; i < geometry.size(); ++i) {
      const auto near_i = [&](int point) {
        return std::ranges::count(table.neighbors(i), point) > 0;
      };
      for (const int j : table.neighbors(i)) {
        if (std::ranges::count_if(table.neighbors(j), near_i) >= shared) kept.push_back({i, j});
      }
    }
    return kept;
  }
};

// A Laplacian is the problem (D + shift - W) u = lambda M u. M = D^power runs from the
// unnormalised Laplacian at 0 to the random walk's at 1.
struct PowerLaplacian {
  double power = 0.5;

  [[nodiscard]] spectral::Pencil pencil(const spectral::Graph& graph) const {
    return {.mass = graph.degrees().array().pow(power)};
  }
};

// A solver finds the lowest eigenpairs of a sparse symmetric matrix. `pairs_from` checks them.
struct AllAtOnce {
  [[nodiscard]] spectral::Eigenpairs solve(const spectral::Eigenproblem& problem) const {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> all(problem.matrix().toDense());
    return problem.pairs_from(all.eigenvalues(), all.eigenvectors());
  }
};

// A rule chooses k from `min` to `max`. This one takes the largest ratio of eigenvalues.
struct LargestRatio {
  int min = 2;
  int max = 6;

  [[nodiscard]] int choose(const spectral::Counting& counting) const {
    counting.solve(counting.most + 1, counting.most + 1);
    const Eigen::ArrayXd values = counting.solved.pairs.values.array() + 1e-4;
    const int range = counting.most - counting.least + 1;
    Eigen::Index best = 0;
    (values.segment(counting.least, range) / values.segment(counting.least - 1, range))
        .maxCoeff(&best);
    return counting.least + static_cast<int>(best);
  }
};

// A clusterer labels the rows of the embedding. This one takes the row farthest from all centres
// as the next centre (Gonzalez, 1985).
struct FarthestFirst {
  [[nodiscard]] std::vector<int> label(const spectral::Embedding& embedding) const {
    const auto& rows = embedding.rows;
    Eigen::ArrayXi labels = Eigen::ArrayXi::Zero(rows.rows());
    Eigen::ArrayXf nearest = (rows.rowwise() - rows.row(0)).rowwise().norm();
    for (int cluster = 1; cluster < embedding.clusters; ++cluster) {
      Eigen::Index center = 0;
      nearest.maxCoeff(&center);
      const Eigen::ArrayXf distances = (rows.rowwise() - rows.row(center)).rowwise().norm();
      labels = (distances < nearest).select(cluster, labels);
      nearest = nearest.min(distances);
    }
    return {labels.begin(), labels.end()};
  }
};

}  // namespace

int main() try {
  const auto sample = moons_and_cloud();
  const spectral::SpectralClustering pipeline{Cauchy{.scale = 0.1}, SharedNeighbors{},
                                              PowerLaplacian{},     AllAtOnce{},
                                              LargestRatio{},       FarthestFirst{}};
  const auto result = pipeline.fit(view(sample.data));
  std::cout << result.report.kernel << " weights on " << result.report.edges << " edges\n";
  expect(agreement(result.labels, sample.truth) > 0.99, "the moons and the cloud are found");
} catch (const std::exception& error) {
  return failure(error);
}
