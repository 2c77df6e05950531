#pragma once

#include <optional>

#include "spectral/pipeline/recipe.hpp"
#include "spectral/space/data.hpp"
#include "spectral/space/length.hpp"
#include "spectral/space/mapped_space.hpp"

namespace spectral::detail {

/// The caller's weights summed for each vertex, or nothing if every vertex would have weight 1.
inline Eigen::VectorXd vertex_weights(const Array<int>& vertex_of_row, int vertices,
                                      const Run& run) {
  const Span<const double> given = run.options().weights;
  if (given.empty() && vertices == vertex_of_row.size()) return {};
  if (!given.empty() && given.size() != vertex_of_row.size()) {
    fail("Options::weights has ", given.size(), " entries; it needs none, or one for each of the ",
         vertex_of_row.size(), " rows");
  }
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(vertices);
  for (Index row = 0; row < vertex_of_row.size(); ++row) {
    const double weight = given.empty() ? 1 : given[row];
    if (!(weight >= 1e-30 && weight <= 1e30)) {
      fail("Options::weights[", row, "] is ", weight, "; it must be positive, from 1e-30 to 1e30");
    }
    sums[vertex_of_row[row]] += weight;
  }
  return sums;
}

/// The points as the graph policy wants them numbered, and the graph on them.
class Vertices {
 public:
  Vertices(const Source& source, const Recipe& recipe, Run& run) : recipe_(recipe), run_(run) {
    const Space& points = *source.space;
    const Index rows = source.point_of_row.size();
    const Numbering numbering = recipe.kernel.uses_rows ? Numbering::rows : recipe.graph.numbering;
    run.report().duplicates = static_cast<int>(rows - points.size());
    if (numbering == Numbering::distinct ||
        (numbering == Numbering::any && rows == points.size())) {
      of_row_ = source.point_of_row;
      if (source.unit != 1) {
        mapped_.emplace(points, points.rows(), sequence(points.size()), source.unit);
      }
    } else {
      of_row_ = sequence(rows);
      mapped_.emplace(points, of_row_, source.point_of_row, source.unit);
      for (Index row = 0; row < rows && numbering == Numbering::any; ++row) {
        first_copy_.push_back(points.rows()[source.point_of_row[row]]);
      }
    }
    const Space& space = mapped_ ? *mapped_ : points;
    weights_ = vertex_weights(of_row_, space.size(), run);
    const int for_kernel =
        recipe.kernel.neighbors_needed ? recipe.kernel.neighbors_needed(space.size()) : 0;
    trials_ = recipe.graph.neighbors.trials(space.most_neighbors());
    const int expected =
        recipe.kernel.choice.named ? for_kernel : AutoKernel::neighbors_needed(space.size());
    geometry_ = std::make_unique<Geometry>(
        space, std::max(expected, trials_.empty() ? 0 : trials_.back()), run);
  }

  [[nodiscard]] Geometry& geometry() const { return *geometry_; }
  [[nodiscard]] const Array<int>& of_row() const { return of_row_; }
  /// For each vertex, the first one that is equal to it. Empty when no two must share a label.
  [[nodiscard]] const Array<int>& first_copy() const { return first_copy_; }
  /// The neighbour counts of a `Searched` rule.
  [[nodiscard]] const Array<int>& trials() const { return trials_; }

  [[nodiscard]] Graph graph() const {
    run_.report().graph = recipe_.graph.name;
    if (geometry().size() == 1) {
      Graph lone(Array<int>(1, 0), run_);
      lone.write_rows(run_, [](int, const Graph::NewRow&) {});
      return lone;
    }
    Graph built = recipe_.graph.build ? recipe_.graph.build(geometry(), recipe_.kernel.choice)
                                      : AutoGraph{}.build(geometry(), recipe_.kernel.choice);
    if (const std::optional<double> sigma = run_.report().sigma;
        sigma && built.entries() > 0 && built.degrees().maxCoeff() < 1e-280) {
      fail("sigma is ", *sigma, ", so small that every weight underflows to zero; try about ",
           Length(MeanKnnDistance{}).resolve(geometry(), "sigma"), ", or leave it out");
    }
    if (weights_.size() > 0) built.weigh_vertices(weights_, run_);
    return built;
  }

  /// The graph under the caller's row numbers. A merged copy hangs on its first by a heaviest edge.
  template <class Scalar>
  [[nodiscard]] Eigen::SparseMatrix<Scalar> affinity() const {
    const Graph built = graph();
    const Groups copies(of_row_, built.size());
    return sparse_matrix<Scalar>(static_cast<int>(of_row_.size()), [&](int row, Entries& column) {
      const Span<const int> rows = copies[of_row_[row]];
      double heaviest = 0;
      built.for_each_neighbor(of_row_[row], [&](int j, double weight) {
        heaviest = std::max(heaviest, weight);
        if (row == rows[0]) column.push_back({geometry().row(j), weight});
      });
      for (const int other : row == rows[0] ? rows.slice(1, rows.size()) : rows.slice(0, 1)) {
        column.push_back({other, heaviest > 0 ? heaviest : 1});
      }
    }, run_);
  }

 private:
  const Recipe& recipe_;
  Run& run_;
  std::optional<MappedSpace> mapped_;
  std::unique_ptr<Geometry> geometry_;
  Array<int> of_row_;
  Array<int> first_copy_;
  Array<int> trials_;
  Eigen::VectorXd weights_;
};

}  // namespace spectral::detail
