#pragma once

#include "spectral/guidance/precompiled.hpp"
#include "spectral/pipeline/recipe.hpp"
#include "spectral/pipeline/strays.hpp"

namespace spectral::detail {

/// A graph on its way to eigenpairs, and the way back from its vertices to the caller's rows.
class Decomposition {
 public:
  /// Finds the components, states the pencil and sets the strays aside. `points` may be null.
  Decomposition(Graph graph, std::shared_ptr<const Space> points, Array<int> vertex_of_row,
                Array<int> first_copy, const Recipe& recipe, const ClusterCount& count, Run& run)
      : solved_{.graph = std::move(graph), .points = std::move(points)},
        vertex_of_row_(std::move(vertex_of_row)),
        first_copy_(std::move(first_copy)) {
    run.enter(Stage::solve);
    const Components& components = solved_.components = find_components(solved_.graph, run);
    solved_.pencil = checked(recipe.laplacian.pencil(solved_.graph), solved_.graph);
    distinct_ = solved_.graph.size();
    for (int i = 0; i < first_copy_.size(); ++i) distinct_ -= first_copy_[i] != i ? 1 : 0;
    most_ = count.most(distinct_);

    const bool economical = solved_.pencil.economical;
    eligible_ = economical ? sizable_components(components, most_) : components.count();
    surplus_ = eligible_ > most_ && (solved_.pencil.shift == 0 || economical);
    solved_.kept_components =
        with_room_for(most_, surplus_ ? most_ : eligible_, components, first_copy_);
    if (solved_.has_strays()) set_strays_aside(recipe, run);

    Report& report = run.report();
    report.laplacian = recipe.laplacian.name;
    report.dimension = solved_.graph.facts().dimension;
    report.components = components.count();
    report.edges = solved_.graph.count_edges(run);
    if (solved_.pencil.shift > 0) report.regularization = solved_.pencil.shift;
  }

  [[nodiscard]] const SolvedGraph& solved() const { return solved_; }
  [[nodiscard]] const Array<int>& vertex_of_row() const { return vertex_of_row_; }
  /// For each vertex, the first one that is equal to it. Empty when no two must share a label.
  [[nodiscard]] const Array<int>& first_copy() const { return first_copy_; }
  /// The most clusters that the vertices can fill.
  [[nodiscard]] int distinct() const { return distinct_; }
  /// The most clusters that the strays were chosen for.
  [[nodiscard]] int most() const { return most_; }

  /// Settles k, and solves for the eigenpairs that the rule and the clusterer need.
  ChosenCount choose(const ClusterCount& count, const Recipe& recipe, Run& run) {
    const auto spare_for = [&](int k) { return recipe.clusterer.vectors_needed(solved_.graph, k); };
    const auto solve_for_rule = [&](int pairs, int firm) {
      solve(pairs, firm, spare_for(std::min(pairs, most_)), recipe, run);
    };
    const int least = std::clamp(known_clusters(run.options()), count.least(most_), most_);
    ChosenCount chosen = count.choose({least, most_, solved_, solve_for_rule, run});
    const int k = chosen.clusters;
    const bool labels_suffice = solved_.pencil.economical && !count.is_open() &&
                                recipe.clusterer.vectors_needed(solved_.graph, k) == 0;
    labels_suffice ? keep_null_vector() : solve(k, k, spare_for(k), recipe, run);
    kept_.reset();
    return chosen;
  }

  /// Sparse rows with no direction. They are strays, and borrow a vertex only for its label.
  Array<int> empty_rows;

  /// The rows that are strays. Given the vertices' labels, only those that follow their hosts.
  [[nodiscard]] Array<int> stray_rows(Span<const int> labels = {}) const {
    Array<int> rows = empty_rows;
    for (int row = 0; row < vertex_of_row_.size() && solved_.has_strays(); ++row) {
      const int vertex = vertex_of_row_[row];
      if (!solved_.is_stray(vertex) ||
          std::binary_search(empty_rows.begin(), empty_rows.end(), row))
        continue;
      const bool placed_by_distance = solved_.graph.facts().follows_points && solved_.points &&
                                      solved_.components.of[vertex] < eligible_;
      if (!placed_by_distance && (labels.empty() || labels[vertex] == labels[solved_.host(vertex)]))
        rows.push_back(row);
    }
    return rows;
  }

  /// Lets go of points that the caller may not keep alive.
  void forget_points() { solved_.points.reset(); }

 private:
  // The graph without its strays.
  struct Kept {
    Graph graph;
    Pencil pencil;
    Components components;
    Array<int> stand_in;  // for each vertex of the whole graph: itself or its host, among these
  };

  void set_strays_aside(const Recipe& recipe, Run& run) {
    const Components& components = solved_.components;
    const int count = solved_.kept_components;
    solved_.hosts = solved_.points ? nearest_hosts(components, count, *solved_.points, run)
                                   : hub_hosts(components, count, solved_.graph, surplus_);
    const int n = solved_.graph.size();
    Kept& kept = kept_.emplace();
    kept.stand_in.resize(n);
    Array<int> staying;
    for (int i = 0; i < n; ++i) {
      if (solved_.is_stray(i)) continue;
      kept.stand_in[i] = static_cast<int>(staying.size());
      staying.push_back(i);
      kept.components.of.push_back(components.of[i]);
    }
    kept.components.sizes = Array<int>(Span<const int>(components.sizes).slice(0, count));
    kept.graph = solved_.graph.restricted_to(staying, run);
    kept.pencil = checked(recipe.laplacian.pencil(kept.graph), kept.graph);

    const Span<const double> weights = solved_.graph.vertex_weights();
    solved_.pencil.shift = kept.pencil.shift;
    solved_.weights_without_strays.resize(n);
    for (int i = 0; i < n; ++i) {
      if (solved_.is_stray(i)) kept.stand_in[i] = kept.stand_in[solved_.host(i)];
      solved_.pencil.mass[i] = kept.pencil.mass[kept.stand_in[i]];
      solved_.weights_without_strays[i] =
          solved_.is_stray(i) ? 0 : (weights.empty() ? 1 : weights[i]);
    }
  }

  // Sees to `count` eigenpairs, with estimates up to `vectors` and at least of the next value.
  void solve(int count, int firm, int vectors, const Recipe& recipe, Run& run) {
    const Graph& graph = kept_ ? kept_->graph : solved_.graph;
    Eigenpairs& pairs = solved_.pairs;
    count = std::min({count, graph.size(), surplus_ ? most_ : count});
    firm = surplus_ ? count : std::min(firm, count);
    if (count <= pairs.count && firm <= pairs.firm) return;

    count = std::max(count, pairs.count);
    pairs = {};
    pairs =
        recipe.solve({graph, kept_ ? kept_->pencil : solved_.pencil,
                      kept_ ? kept_->components : solved_.components, count, firm,
                      surplus_ ? 0 : std::max(1, vectors - count), run.options().tolerance, run});
    check_pairs(pairs, graph.size(), count);
    if (surplus_) {  // the components set aside repeat the last eigenvalue
      pairs.values.conservativeResize(count + 1);
      pairs.values[count] = pairs.values[count - 1];
      pairs.nullity = eligible_;
    }
    if (!kept_) return;
    Block<double> all = allocate<double>(kept_->stand_in.size(), pairs.vectors.cols());
    for (Index i = 0; i < all.rows(); ++i) {
      std::copy_n(&pairs.vectors(kept_->stand_in[i], 0), all.cols(), &all(i, 0));
    }
    pairs.vectors = std::move(all);
  }

  // Without a solve, there is only the constant vector: the lowest of every L = D - W.
  void keep_null_vector() {
    if (solved_.pairs.count > 0) return;
    Block<double> constant = allocate<double>(solved_.graph.size(), 1);
    constant.setConstant(1 / std::sqrt(solved_.pencil.mass.sum()));
    solved_.pairs = {
        .values = Eigen::VectorXd::Zero(1), .vectors = std::move(constant), .count = 1, .firm = 1};
  }

  static void check_pairs(const Eigenpairs& pairs, int vertices, int count) {
    const Eigen::VectorXd& values = pairs.values;
    if (pairs.count != count || values.size() < count || pairs.vectors.cols() != values.size() ||
        pairs.vectors.rows() != vertices) {
      fail("the solver must give ", count, " eigenpairs of length ", vertices,
           "; Eigenproblem::pairs_from makes them");
    }
    if (!is_finite(values.sum()) || !std::is_sorted(values.begin(), values.begin() + count)) {
      fail("the solver's eigenvalues must be finite and ascending");
    }
  }

  SolvedGraph solved_;
  std::optional<Kept> kept_;
  Array<int> vertex_of_row_;
  Array<int> first_copy_;
  int distinct_ = 0;
  int most_ = 0;
  int eligible_ = 0;      // the components that could be clusters
  bool surplus_ = false;  // whether they are more than the clusters
};

}  // namespace spectral::detail
