#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <limits>
#include <mutex>
#include <utility>

#include "spectral/core/array.hpp"
#include "spectral/core/facts.hpp"
#include "spectral/core/groups.hpp"
#include "spectral/core/run.hpp"
#include "spectral/core/sort_row.hpp"

namespace spectral {

/// A symmetric weight matrix in compressed rows. A zero weight is no edge.
///
/// It differs from `Eigen::SparseMatrix` in two ways that the pipeline needs: offsets have 64 bits
/// beside 32-bit columns, and a complete graph stores no columns.
class Graph {
 public:
  template <class Id, class Weight>
  struct RowOf {
    Id* neighbors;
    Weight* weights;
    Index size;
  };
  using Row = RowOf<const int, const double>;
  using NewRow = RowOf<int, double>;
  using Matrix = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, int>>;

  Graph() = default;

  /// Rows of the given sizes, each still to be written.
  Graph(Span<const int> sizes, const Run& run) : starts_(sizes.size() + 1) {
    starts_[0] = 0;
    for (Index i = 0; i < sizes.size(); ++i) starts_[i + 1] = starts_[i] + sizes[i];
    require_memory(static_cast<double>(entries()), run);
    neighbors_.resize(entries());
    weights_.resize(entries());
    make_room_for_degrees();
  }

  /// Every row lists all vertices, itself included; only its weights are still to be written.
  static Graph complete(int size, const Run& run) {
    run.require_memory(8.0 * size * size, detail::text("a full graph on ", size, " points"),
                       "use a kNN graph or a narrower kernel");
    Graph graph;
    graph.complete_ = true;
    graph.starts_.resize(size + 1);
    for (Index i = 0; i <= size; ++i) graph.starts_[i] = i * size;
    graph.neighbors_ = detail::sequence(size);
    graph.weights_.resize(graph.entries());
    graph.make_room_for_degrees();
    return graph;
  }

  static void require_memory(double entries, const Run& run) {
    run.require_memory(12 * entries, detail::text("a graph of ", entries / 2, " edges"),
                       "use fewer neighbours, a smaller radius or a narrower kernel");
  }

  /// Room to start on row i, before `write_row` finishes it.
  NewRow unfinished_row(Index i) {
    return {neighbors_.data() + (complete_ ? 0 : starts_[i]), weights_.data() + starts_[i],
            starts_[i + 1] - starts_[i]};
  }

  /// Lets `fill(row)` write row i in any order, and sorts it. Threads may write different rows at
  /// once.
  template <class Fill>
  void write_row(Index i, const Fill& fill) {
    const NewRow edges = unfinished_row(i);
    fill(edges);
    if (!complete_) detail::sort_row(edges.neighbors, edges.weights, edges.size);
    degrees_[i] = detail::sum_of(edges.weights, edges.size);
  }

  /// Lets `fill(i, row)` write every row.
  template <class Fill>
  void write_rows(Run& run, const Fill& fill) {
    run.parallel_for(size(), grain(4), Until{1}, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        write_row(i, [&](const NewRow& edges) { fill(static_cast<int>(i), edges); });
      }
    });
  }

  [[nodiscard]] int size() const { return static_cast<int>(degrees_.size()); }
  [[nodiscard]] Index entries() const { return starts_.back(); }
  [[nodiscard]] double bytes() const {
    return (complete_ ? 8.0 : 12.0) * static_cast<double>(entries());
  }
  [[nodiscard]] const Eigen::VectorXd& degrees() const { return degrees_; }

  /// The weights as an Eigen sparse matrix, which may store zeros. It is a view: the first call
  /// makes only 32-bit offsets, and the columns of a complete graph. Throws past 2^31 - 1 entries.
  [[nodiscard]] Matrix matrix() const {
    if (entries() > std::numeric_limits<int>::max()) {
      detail::fail("the graph has ", entries(), " entries; an Eigen sparse matrix holds at most ",
                   std::numeric_limits<int>::max());
    }
    const std::lock_guard lock(view_->mutex);
    if (view_->starts.empty()) {
      view_->columns.resize(complete_ ? entries() : 0);
      for (Index e = 0; e < view_->columns.size(); e += size()) {
        std::copy_n(neighbors_.data(), size(), &view_->columns[e]);
      }
      view_->starts.resize(starts_.size());
      for (Index i = 0; i < starts_.size(); ++i) view_->starts[i] = static_cast<int>(starts_[i]);
    }
    return {size(),
            size(),
            entries(),
            view_->starts.data(),
            complete_ ? view_->columns.data() : neighbors_.data(),
            weights_.data()};
  }

  /// Its neighbours ascend.
  [[nodiscard]] Row row(Index i) const {
    return {neighbors_.data() + (complete_ ? 0 : starts_[i]), weights_.data() + starts_[i],
            starts_[i + 1] - starts_[i]};
  }

  /// Whether all neighbours of vertex i are from `begin` to before `end`.
  [[nodiscard]] bool stays_within(Index i, Index begin, Index end) const {
    const Row edges = row(i);
    return edges.size == 0 ||
           (edges.neighbors[0] >= begin && edges.neighbors[edges.size - 1] < end);
  }

  /// Calls `visit(j, weight)` for each entry of row i.
  template <class Visit>
  void for_each_neighbor(Index i, const Visit& visit) const {
    const Row edges = row(i);
    for (Index e = 0; e < edges.size; ++e) visit(edges.neighbors[e], edges.weights[e]);
  }

  [[nodiscard]] Index count_edges(Run& run) const {
    return run.parallel_sum(entries(), detail::grain_for(1), Index{0},
                            [&](Index begin, Index end, Index& sum) {
      sum = std::count_if(weights_.data() + begin, weights_.data() + end,
                          [](double weight) { return weight > 0; });
    }) / 2;
  }

  /// Rows per task when an entry costs about `work` operations.
  [[nodiscard]] Index grain(Index work = 1) const {
    return detail::grain_for(work * (2 + entries() / std::max(1, size())));
  }

  [[nodiscard]] const Facts& facts() const { return facts_; }
  void set_facts(const Facts& facts) { facts_ = facts; }

  /// How many points each vertex stands for; empty when each stands for one.
  [[nodiscard]] const Eigen::VectorXd& vertex_weights() const { return vertex_weights_; }

  /// Multiplies each edge by the weights of both its ends.
  void weigh_vertices(Eigen::VectorXd weights, Run& run) {
    vertex_weights_ = std::move(weights);
    write_rows(run, [&](int i, const NewRow& edges) {
      for (Index e = 0; e < edges.size; ++e) {
        edges.weights[e] *= vertex_weights_[i] * vertex_weights_[edges.neighbors[e]];
      }
    });
  }

  /// The graph on the vertices `kept`, in that order, which must be whole components.
  [[nodiscard]] Graph restricted_to(Span<const int> kept, Run& run) const {
    detail::Array<int> number(size(), -1);
    detail::Array<int> sizes(kept.size(), 0);
    for (int i = 0; i < kept.size(); ++i) number[kept[i]] = i;
    run.parallel_for(kept.size(), grain(), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        for_each_neighbor(kept[i], [&](int, double weight) { sizes[i] += weight > 0 ? 1 : 0; });
      }
    });
    Graph part(sizes, run);
    part.facts_ = facts_;
    part.write_rows(run, [&](int i, NewRow edges) {
      for_each_neighbor(kept[i], [&](int j, double weight) {
        if (weight <= 0) return;
        *edges.neighbors++ = number[j];
        *edges.weights++ = weight;
      });
    });
    part.vertex_weights_.resize(vertex_weights_.size() > 0 ? kept.size() : 0);
    for (Index i = 0; i < part.vertex_weights_.size(); ++i) {
      part.vertex_weights_[i] = vertex_weights_[kept[i]];
    }
    return part;
  }

 private:
  // What Eigen needs beyond the edges.
  struct View {
    std::mutex mutex;
    detail::Array<int> starts;
    detail::Array<int> columns;
  };

  void make_room_for_degrees() {
    // The degrees, and the plain vectors that policies hand on for each vertex: weights, masses
    // and labels.
    constexpr double bytes_per_vertex = 40;
    held_ = detail::Reservation(bytes_per_vertex * static_cast<double>(starts_.size()));
    degrees_.resize(starts_.size() - 1);
  }

  detail::Array<Index> starts_ = detail::Array<Index>(1, 0);
  detail::Array<int> neighbors_;
  detail::Array<double> weights_;
  Eigen::VectorXd degrees_;
  Eigen::VectorXd vertex_weights_;
  detail::Reservation held_;
  std::shared_ptr<View> view_ = std::make_shared<View>();
  Facts facts_;
  bool complete_ = false;
};

}  // namespace spectral
