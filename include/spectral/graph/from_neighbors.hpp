#pragma once

// Writes a symmetric graph from neighbour lists straight into compressed rows.

#include <atomic>

#include "spectral/core/graph.hpp"
#include "spectral/graph/lists.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral::detail {

/// How neighbour lists become edges, beyond the kernel's weight.
struct Linking {
  double one_sided = 1;  ///< The factor where only one end lists the other. 0 drops such edges.
  /// Whether to multiply by the squared share of neighbours that the two ends have in common.
  bool shared_neighbors = false;
};

class NeighborGraphWriter {
 public:
  NeighborGraphWriter(const NeighborTable& table, const Linking& linking, Run& run)
      : table_(table),
        count_(table.count()),
        linking_(linking),
        run_(run),
        mutual_(table.size() * count_),
        incoming_(table.size()) {}

  Graph write(const Similarity& similarity) {
    Array<int> sizes = find_mutual();
    for_each_incoming(
        [&](int to, int, double) { incoming_[to].fetch_add(1, std::memory_order_relaxed); });
    run_.parallel_for(sizes.size(), grain_for(1), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        sizes[i] += incoming_[i].load(std::memory_order_relaxed);
        incoming_[i].store(0, std::memory_order_relaxed);
      }
    });
    Graph graph(sizes, run_);
    for_each_incoming([&](int to, int from, double length) {
      const Graph::NewRow row = graph.unfinished_row(to);
      const Index at = row.size - 1 - incoming_[to].fetch_add(1, std::memory_order_relaxed);
      row.neighbors[at] = from;
      row.weights[at] = length;
    });
    // Few tasks, as each may clear a mark for every point.
    run_.parallel_for(graph.size(), std::max(graph.grain(4), divide_up(graph.size(), most_tasks)),
                      Until{1}, [&](Index begin, Index end) {
      Array<std::uint8_t> marks(linking_.shared_neighbors ? graph.size() : 0, 0);
      for (auto i = static_cast<int>(begin); i < end; ++i) {
        if (i % cancel_stride == 0) run_.advance();
        graph.write_row(i, [&](const Graph::NewRow& row) {
          complete_row(i, row, similarity);
          if (linking_.shared_neighbors) weigh_by_shared(i, row, marks.data());
        });
      }
    });
    return graph;
  }

 private:
  static constexpr Index most_tasks = 128;

  // Returns how many entries of its own list each row keeps.
  Array<int> find_mutual() {
    Array<int> kept(table_.size());
    run_.parallel_for(table_.size(), grain_for(4 * count_), Until{0.2},
                      [&](Index begin, Index end) {
      // Captured by value, as a store of a byte might change anything in memory.
      with_widest_vectors([&, begin, end, count = count_, stride = table_.stride(),
                           lists = table_.neighbors(0).data(), mutual = mutual_.data()](auto) {
        for (auto i = static_cast<int>(begin); i < end; ++i) {
          int found = 0;
          for (Index t = 0; t < count; ++t) {
            const int listed = contains({lists + lists[i * stride + t] * stride, count}, i);
            mutual[i * count + t] = static_cast<std::uint8_t>(listed);
            found += listed;
          }
          kept[i] = linking_.one_sided > 0 ? table_.count() : found;
        }
      });
    });
    return kept;
  }

  // Calls `visit(to, from, length)`, on threads, for each edge that `to` does not list itself.
  template <class Visit>
  void for_each_incoming(const Visit& visit) const {
    run_.parallel_for(linking_.one_sided > 0 ? table_.size() : 0, grain_for(count_),
                      [&](Index begin, Index end) {
      // Gathering them first takes no branch, which would be mispredicted for most.
      Array<std::array<int, 2>> places((end - begin) * count_ + 1);
      Index found = 0;
      for (auto from = static_cast<int>(begin); from < end; ++from) {
        for (int t = 0; t < count_; ++t) {
          places[found] = {from, t};
          found += 1 - mutual_[from * count_ + t];
        }
      }
      for (Index at = 0; at < found; ++at) {
        const auto [from, t] = places[at];
        visit(table_.neighbors(from)[t], from, table_.distances(from)[t]);
      }
    });
  }

  // Puts the point's own list before the incoming edges, and turns their lengths into weights.
  void complete_row(int i, const Graph::NewRow& row, const Similarity& similarity) const {
    const std::uint8_t* mutual = &mutual_[i * count_];
    const Index own = row.size - incoming_[i];
    const int* neighbors = table_.neighbors(i).data();
    const double* lengths = table_.distances(i).data();
    for (Index t = 0, at = 0; at < own; ++t) {
      row.neighbors[at] = neighbors[t];
      row.weights[at] = lengths[t];
      at += own == count_ ? 1 : mutual[t];
    }
    sort_row(row.neighbors + own, row.weights + own, row.size - own);  // they came in any order
    similarity.weigh(i, {row.neighbors, row.size}, row.weights);
    if (linking_.one_sided > 0 && linking_.one_sided < 1) {
      const std::array factors{linking_.one_sided, 1.0};
      for (Index e = 0; e < row.size; ++e) row.weights[e] *= factors[e < own ? mutual[e] : 0U];
    }
  }

  // `marks` has a zero for each point, before and after.
  void weigh_by_shared(int i, const Graph::NewRow row, std::uint8_t* marks) const {
    const Span<const int> own = table_.neighbors(i);
    const int* lists = table_.neighbors(0).data();
    const double per_neighbor = 1 / static_cast<double>(count_);
    for (const int j : own) marks[j] = 1;
    for (Index e = 0; e < row.size; ++e) {
      const int* list = lists + row.neighbors[e] * table_.stride();
      int shared = 1;
#pragma GCC unroll 16
      for (Index t = 0; t < own.size(); ++t) shared += marks[list[t]];
      row.weights[e] *= (shared * per_neighbor) * (shared * per_neighbor);
    }
    for (const int j : own) marks[j] = 0;
  }

  const NeighborTable& table_;
  Index count_;
  Linking linking_;
  Run& run_;
  Array<std::uint8_t> mutual_;
  Array<std::atomic<int>> incoming_;
};

inline Graph graph_from_neighbors(const NeighborTable& table, const Similarity& similarity,
                                  const Linking& linking, Run& run) {
  run.report().neighbors = table.count();
  run.enter(Stage::graph);
  return NeighborGraphWriter(table, linking, run).write(similarity);
}

}  // namespace spectral::detail
