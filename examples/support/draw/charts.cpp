#include "support/draw/charts.hpp"

#include <algorithm>
#include <cmath>

#include "support/draw/palette.hpp"
#include "support/table.hpp"

namespace examples {
namespace {

constexpr std::size_t most_dots = 10'000;
constexpr double cell_size = 2;

// A running majority vote (Boyer and Moore) among the points that fall in a cell.
struct Cell {
  int label = -1;
  int lead = 0;

  void vote(int candidate) {
    if (lead == 0) label = candidate;
    lead += label == candidate ? 1 : -1;
  }
};

void trace_cells(const Axes& axes, std::span<const Point> points, std::span<const int> labels,
                 std::vector<Path>& paths) {
  const Box& box = axes.box();
  const auto cell_at = [](double offset) { return static_cast<std::size_t>(offset / cell_size); };
  Table<Cell> cells{.rows = cell_at(box.height) + 1, .columns = cell_at(box.width) + 1};
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto [x, y] = axes(points[i]);
    cells(cell_at(y - box.top), cell_at(x - box.left)).vote(labels[i]);
  }

  // Each run of equal cells in a row is one dash.
  const auto middle = [](std::size_t cell) {
    return cell_size * (static_cast<double>(cell) + 0.5);
  };
  for (std::size_t row = 0; row < cells.rows; ++row) {
    for (std::size_t first = 0, last = 0; first < cells.columns; first = ++last) {
      const int label = cells(row, first).label;
      while (last + 1 < cells.columns && cells(row, last + 1).label == label) ++last;
      if (label < 0) continue;
      paths[static_cast<std::size_t>(label)].dash({box.left + middle(first), box.top + middle(row)},
                                                  middle(last) - middle(first));
    }
  }
}

}  // namespace

std::vector<Color> draw_clusters(Svg& svg, const Axes& axes, std::span<const Point> points,
                                 std::span<const int> labels) {
  std::vector<Color> colors = cluster_colors(points, labels);
  std::vector<Path> paths(colors.size());
  if (points.size() > most_dots) {
    trace_cells(axes, points, labels, paths);
  } else {
    for (std::size_t i = 0; i < points.size(); ++i) {
      paths[static_cast<std::size_t>(labels[i])].dot(axes(points[i]));
    }
  }
  const double room = axes.box().width / std::sqrt(static_cast<double>(points.size()));
  const double diameter = std::clamp(room / 4, 1.25 * cell_size, 7.0);
  for (std::size_t i = 0; i < paths.size(); ++i) svg.stroke(paths[i], colors[i], diameter);
  return colors;
}

void draw_spectrum(Svg& svg, const Box& box, std::string_view title,
                   std::span<const double> eigenvalues, int used) {
  std::vector<Point> points;
  for (const double value : eigenvalues) {
    points.push_back({static_cast<double>(points.size() + 1), value});
  }
  const Axes axes(box, points);
  axes.draw_frame(svg, title);
  axes.draw_x_ticks(svg, "", 1);
  axes.draw_y_ticks(svg);

  Path line;
  Path marked;
  Path others;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i > 0) line.line(axes(points[i - 1]), axes(points[i]));
    (points[i].x <= used ? marked : others).dot(axes(points[i]));
  }
  const double diameter = std::clamp(box.width / static_cast<double>(points.size()) / 2, 3.0, 8.0);
  svg.stroke(line, light_gray, 1);
  svg.stroke(others, palette.back(), diameter);
  svg.stroke(marked, ink, diameter);
}

}  // namespace examples
