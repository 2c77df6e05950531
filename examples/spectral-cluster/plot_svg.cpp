#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "outputs.hpp"
#include "support/draw/charts.hpp"
#include "support/draw/palette.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

constexpr Box scatter_box{.left = 76, .top = 70, .width = 500, .height = 380};
constexpr Box spectrum_box{.left = 650, .top = 70, .width = 250, .height = 210};

void draw_legend(Svg& svg, Point corner, std::span<const Color> colors,
                 std::span<const int> sizes) {
  svg.text(corner, "Label: size", {.size = 13, .color = ink});
  constexpr int per_column = 6;
  for (int label = 0; label < std::ssize(colors); ++label) {
    const auto [column, row] = std::div(label, per_column);
    const Point at{corner.x + 5 + (125.0 * column), corner.y + (19.0 * (row + 1))};
    svg.stroke(Path().dot({at.x, at.y - 4}), colors[label], 10);
    svg.text({at.x + 12, at.y}, join(label, ": ", sizes[label]));
  }
}

// In an embedding a clear cluster shrinks to one dot, so a disc shows where it is and how large.
void draw_discs(Svg& svg, const Axes& axes, const Outcome& outcome, std::span<const Color> colors) {
  const std::vector<Point> centers = cluster_centers(outcome.scatter.points, outcome.rows.labels);
  const std::vector<int>& sizes = outcome.report.sizes;
  const double widest = std::min(26.0, 900.0 / outcome.clusters);
  const double largest = std::ranges::max(sizes);
  for (int label = 0; label < outcome.clusters; ++label) {
    if (sizes[label] == 0) continue;  // In a bipartite matrix, a cluster may be all columns.
    const Point at = axes(centers[label]);
    const double diameter = 5 + (widest * std::sqrt(sizes[label] / largest));
    svg.stroke(Path().dot(at), colors[label], diameter, 0.35);
    if (colors.size() <= palette.size()) {
      svg.text({at.x + (diameter / 2) + 3, at.y + 4}, std::to_string(label), {.color = ink});
    }
  }
}

}  // namespace

std::string plot_svg(const Outcome& outcome) {
  Svg svg(920, 495);
  const std::string file = std::filesystem::path(outcome.name).filename().string();
  svg.text({scatter_box.left, 28},
           join(printable(file), ": ", outcome.size, ", ", count_of(outcome.clusters, "cluster")),
           {.size = 15, .color = ink, .bold = true});

  const Scatter& scatter = outcome.scatter;
  const Axes axes(scatter_box, scatter.points, Aspect::equal);
  axes.draw_frame(svg, scatter.title);
  const std::vector<Color> colors = draw_clusters(svg, axes, scatter.points, outcome.rows.labels);
  if (scatter.x_name.empty()) {
    draw_discs(svg, axes, outcome, colors);
  } else {
    axes.draw_x_ticks(svg, printable(scatter.x_name));
    axes.draw_y_ticks(svg, printable(scatter.y_name));
  }

  // The first eigenvalue that was not used shows the gap.
  std::vector<double> eigenvalues = outcome.eigenvalues;
  if (std::ssize(eigenvalues) == outcome.clusters &&
      outcome.report.next_eigenvalue >= eigenvalues.back()) {
    eigenvalues.push_back(outcome.report.next_eigenvalue);
  }
  draw_spectrum(svg, spectrum_box, "Eigenvalues, dark where used", eigenvalues, outcome.clusters);

  const Point corner{spectrum_box.left, spectrum_box.bottom() + 52};
  if (colors.size() <= palette.size()) {
    draw_legend(svg, corner, colors, outcome.report.sizes);
  } else {
    svg.text(corner, "Colours repeat, on clusters that lie apart.");
  }
  return svg.finish();
}

}  // namespace examples
