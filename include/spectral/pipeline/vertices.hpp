#pragma once

#include "spectral/geometry/growth.hpp"
#include "spectral/geometry/length.hpp"
#include "spectral/graph/checks.hpp"
#include "spectral/pipeline/recipe.hpp"
#include "spectral/space/mapped_space.hpp"
#include "spectral/space/source.hpp"

namespace spectral::detail {

/// The caller's weights summed for each vertex, or nothing if every vertex would have weight 1.
inline Eigen::VectorXd vertex_weights(const Array<int>& vertex_of_row, int vertices, const Run& run,
                                      Span<const int> empty_rows = {}) {
  const Span<const double> given = run.options().weights;
  if (given.empty() && vertices == vertex_of_row.size() - empty_rows.size()) return {};
  if (!given.empty() && given.size() != vertex_of_row.size()) {
    fail("Options::weights has ", given.size(), " entries; it needs none, or one for each of the ",
         vertex_of_row.size(), " rows");
  }
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(vertices);
  for (Index row = 0; row < vertex_of_row.size(); ++row) {
    const double weight = given.empty() ? 1 : given[row];
    if (!is_within(weight, 1e-30, 1e30)) {
      fail("Options::weights[", row, "] is ", weight, "; it must be positive, from 1e-30 to 1e30");
    }
    if (!std::binary_search(empty_rows.begin(), empty_rows.end(), row)) {
      sums[vertex_of_row[row]] += weight;
    }
  }
  return sums;
}

/// The points as the graph policy wants them merged and numbered, and the graph on them.
class Vertices {
 public:
  Vertices(Source source, const Recipe& recipe, const ClusterCount& count, Run& run)
      : source_(std::move(source)), recipe_(recipe), count_(count), run_(run) {
    number();
    if (numbering() == Numbering::distinct && merge()) number();
  }

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const std::shared_ptr<const Space>& space() const { return space_; }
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
    Graph built = recipe_.graph.build(geometry(), recipe_.kernel.choice);
    check_built(built, geometry().space().rows(), run_);
    if (const std::optional<double> sigma = run_.report().sigma;
        sigma && built.entries() > 0 && built.degrees().maxCoeff() < 1e-280) {
      fail("sigma is ", *sigma, ", so small that every weight underflows to zero; try about ",
           Length(MeanKnnDistance{}).resolve(geometry(), "sigma"), ", or leave it out");
    }
    if (weights_.size() > 0) built.weigh_vertices(weights_, run_);
    Facts facts = built.facts();
    const std::optional<double> measured = geometry().known_dimension();
    facts.dimension = measured ? *measured : Growth(built).dimension();
    built.set_facts(facts);
    return built;
  }

  /// The graph under the caller's row numbers. A merged copy hangs on its first by a heaviest edge.
  template <class Scalar>
  [[nodiscard]] Eigen::SparseMatrix<Scalar> affinity() const {
    const Graph built = graph();
    Array<int> vertex_of = of_row_;
    for (const int row : source_.empty_rows) vertex_of[row] = built.size();
    const Groups copies(vertex_of, built.size() + 1);
    return sparse_matrix<Scalar>(static_cast<int>(of_row_.size()), [&](int row, Entries& column) {
      if (vertex_of[row] == built.size()) return;
      const Span<const int> rows = copies[of_row_[row]];
      double heaviest = 0;
      built.for_each_neighbor(of_row_[row], [&](int j, double weight) {
        heaviest = std::max(heaviest, weight);
        if (row == rows[0]) column.push_back({copies[j][0], weight});
      });
      for (const int other : row == rows[0] ? rows.slice(1, rows.size()) : rows.slice(0, 1)) {
        column.push_back({other, heaviest > 0 ? heaviest : 1});
      }
    }, run_);
  }

 private:
  [[nodiscard]] Numbering numbering() const {
    return recipe_.kernel.uses_rows ? Numbering::rows : recipe_.graph.numbering;
  }

  void number() {
    const Space& points = *source_.space;
    const Index rows = source_.point_of_row.size() - source_.empty_rows.size();
    run_.report().duplicates = static_cast<int>(rows - points.size());
    if (numbering() == Numbering::distinct ||
        (numbering() == Numbering::any && rows == points.size())) {
      of_row_ = source_.point_of_row;
      space_ = source_.unit == 1
                   ? source_.space
                   : std::make_shared<MappedSpace>(source_.space, points.rows(),
                                                   sequence(points.size()), source_.unit);
    } else {
      keep_copies_apart();
    }
    weights_ = vertex_weights(of_row_, space_->size(), run_, source_.empty_rows);
    trials_ = recipe_.graph.neighbors.trials(space_->most_neighbors());
    const int expected = std::max(recipe_.kernel.neighbors_needed(space_->size()),
                                  trials_.empty() ? 0 : trials_.back());
    geometry_ = std::make_unique<Geometry>(*space_, expected, run_);
    geometry_->most_clusters = count_.most(space_->size());
  }

  // A vertex for each row but the empty ones, which borrow the first.
  void keep_copies_apart() {
    const Array<int>& empty = source_.empty_rows;
    of_row_ = Array<int>(source_.point_of_row.size(), 0);
    Array<int> rows;
    Array<int> points;
    for (int row = 0; row < of_row_.size(); ++row) {
      if (std::binary_search(empty.begin(), empty.end(), row)) continue;
      of_row_[row] = static_cast<int>(rows.size());
      rows.push_back(row);
      points.push_back(source_.point_of_row[row]);
      if (numbering() != Numbering::any) continue;
      first_copy_.push_back(of_row_[source_.space->rows()[points.back()]]);
    }
    space_ = std::make_shared<MappedSpace>(source_.space, std::move(rows), std::move(points),
                                           source_.unit);
  }

  // Keeps the first point of each group that the graph policy names. False if it names none.
  bool merge() {
    if (space_->size() == 1 || !space_->measurable()) return false;
    std::vector<int> groups = recipe_.graph.merge(geometry());
    if (groups.empty()) return false;
    check_labels(groups, space_->size(), space_->size(), "graph policy's merge");
    const Span<int> group_of(groups);
    renumber(group_of, space_->size());
    Array<int> firsts;
    for (int i = 0; i < space_->size(); ++i) {
      if (group_of[i] == firsts.size()) firsts.push_back(space_->rows()[i]);
    }
    geometry_.reset();
    source_.space = source_.space->subspace(std::move(firsts), run_);
    for (int& point : source_.point_of_row) point = group_of[point];
    return true;
  }

  Source source_;
  const Recipe& recipe_;
  const ClusterCount& count_;
  Run& run_;
  std::shared_ptr<const Space> space_;
  std::unique_ptr<Geometry> geometry_;
  Array<int> of_row_;
  Array<int> first_copy_;
  Array<int> trials_;
  Eigen::VectorXd weights_;
};

}  // namespace spectral::detail
