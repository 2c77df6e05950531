// Draws graphs.svg and eigenvectors.svg, the worked examples of von Luxburg's tutorial (2007).
//   gallery [FOLDER]

#include <array>
#include <set>
#include <spectral/spectral.hpp>

#include "support/arguments.hpp"
#include "support/check.hpp"
#include "support/draw/charts.hpp"
#include "support/samples.hpp"
#include "support/views.hpp"
#include "support/write.hpp"

using namespace examples;

namespace {

using AnyGraph = std::variant<spectral::EpsilonGraph, spectral::KnnGraph, spectral::MutualKnnGraph,
                              spectral::FullGraph>;

auto gaussian_pipeline(double sigma, const AnyGraph& graph) {
  return spectral::SpectralClustering{spectral::Gaussian{.sigma = sigma}, graph,
                                      spectral::RandomWalkLaplacian{}};
}

struct Shape {
  int components = 0;
  std::set<std::pair<int, int>> joined_groups{};
};

// Draws the graph's edges under the true groups, in red where they join two groups.
Shape draw_graph(Svg& svg, const Box& box, const std::string& title, const AnyGraph& graph,
                 double sigma) {
  const auto [table, groups] = moons_and_cloud(250, 3);
  const auto pipeline = gaussian_pipeline(sigma, graph);
  const Eigen::SparseMatrix<double> weights = pipeline.affinity(view(table));
  Shape shape{.components = pipeline.fit(view(table), 3).report.components};

  const std::vector<Point> points = points_of(view(table));
  const Axes axes(box, points, Aspect::equal);
  axes.draw_frame(svg, join(title, ": ", count_of(shape.components, "component")));
  Path within;
  Path across;
  for (int from = 0; from < weights.outerSize(); ++from) {
    for (Eigen::SparseMatrix<double>::InnerIterator edge(weights, from); edge; ++edge) {
      const int to = edge.index();
      if (to < from || edge.value() < 0.05) continue;
      const bool crosses = groups[from] != groups[to];
      (crosses ? across : within).line(axes(points[from]), axes(points[to]));
      if (crosses) shape.joined_groups.insert(std::minmax(groups[from], groups[to]));
    }
  }
  svg.stroke(within, gray, 0.6, 0.7);
  svg.stroke(across, 0xD62728, 0.8);
  draw_clusters(svg, axes, points, groups);
  return shape;
}

std::string draw_graphs() {
  Svg svg(920, 780);
  const auto panel = [](int column, int row) {
    return Box{20 + (450.0 * column), 34 + (385.0 * row), 430, 340};
  };
  const Shape epsilon = draw_graph(svg, panel(0, 0), "EpsilonGraph, radius 0.25",
                                   spectral::EpsilonGraph{.radius = 0.25}, 1);
  const Shape knn = draw_graph(svg, panel(1, 0), "KnnGraph, 10 neighbours",
                               spectral::KnnGraph{.neighbors = 10}, 1);
  const Shape mutual = draw_graph(svg, panel(0, 1), "MutualKnnGraph, 14 neighbours",
                                  spectral::MutualKnnGraph{.neighbors = 14}, 1);
  const Shape full = draw_graph(svg, panel(1, 1), "FullGraph, sigma 0.12, weights over 0.05 drawn",
                                spectral::FullGraph{}, 0.12);

  expect(epsilon.components > 3 && epsilon.joined_groups.empty(), "the epsilon graph falls apart");
  expect(knn.joined_groups == std::set{std::pair{1, 2}}, "the kNN graph links the cloud to a moon");
  expect(mutual.components == 3 && mutual.joined_groups.empty(),
         "the mutual graph parts all three");
  expect(full.components == 1, "the full graph is connected");
  return svg.finish();
}

// Draws ten eigenvalues and five eigenvectors in a row, and returns the result for four clusters.
spectral::Result<double> draw_eigenvectors(Svg& svg, double top, const std::string& title,
                                           const AnyGraph& graph, double deviation) {
  const auto sample = four_gaussians(deviation);
  const auto spectrum =
      gaussian_pipeline(1, graph).embed(view(sample.data), 10, {.tolerance = 1e-8});
  const Eigen::VectorXd values = spectrum.eigenvalues();
  const Eigen::MatrixXd vectors = spectrum.eigenvectors();

  svg.text({50, top}, join(title, ", Gaussians of deviation ", deviation),
           {.size = 14, .color = ink, .bold = true});
  draw_spectrum(svg, {50, top + 30, 160, 120}, "eigenvalues", {values.data(), 10}, 4);
  for (int rank = 0; rank < 5; ++rank) {
    Eigen::MatrixX2d curve(vectors.rows(), 2);
    curve << view(sample.data), vectors.col(rank) / vectors.col(rank).cwiseAbs().maxCoeff();
    const std::array<Point, 2> corners{
        {{curve.col(0).minCoeff(), -1}, {curve.col(0).maxCoeff(), 1}}};
    const Axes axes({225 + (137.0 * rank), top + 30, 127, 120}, corners);
    axes.draw_frame(svg, join("eigenvector ", rank + 1));
    axes.draw_x_ticks(svg, "", 2);
    svg.stroke(Path().dash({axes.box().left, axes({}).y}, axes.box().width), light_gray, 1);
    draw_clusters(svg, axes, points_of(curve), sample.truth);
  }
  return spectrum.label(4);
}

std::string draw_spectra() {
  Svg svg(920, 630);
  const auto knn = draw_eigenvectors(svg, 28, "KnnGraph, 10 neighbours",
                                     spectral::KnnGraph{.neighbors = 10}, 0.25);
  const auto full = draw_eigenvectors(svg, 233, "FullGraph", spectral::FullGraph{}, 0.25);
  const auto wide = draw_eigenvectors(svg, 438, "FullGraph", spectral::FullGraph{}, 0.8);

  const std::vector<int> groups = four_gaussians(0.25).truth;
  expect(knn.report.components == 4 && knn.labels == groups, "the components are the groups");
  expect(full.report.components == 1 && full.labels == groups, "the full graph finds them too");
  const auto gap = [](const auto& result) {
    return result.report.next_eigenvalue - result.eigenvalues[3];
  };
  expect(gap(wide) < gap(full), "the gap fades as the groups spread");
  return svg.finish();
}

}  // namespace

int main(int argc, char** argv) try {
  const Arguments arguments(argc, argv, 1);
  const std::string folder = arguments.empty() ? "." : arguments[0];
  write_all(
      {{folder + "/graphs.svg", draw_graphs()}, {folder + "/eigenvectors.svg", draw_spectra()}});
} catch (const std::exception& error) {
  return failure(error);
}
