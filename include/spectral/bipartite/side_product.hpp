#pragma once

#include <cstring>

#include "spectral/core/graph.hpp"

namespace spectral::detail {

/// A block with a row for each vertex on one side of a bipartite graph. Its width is a multiple of
/// `lanes`.
struct Side {
  Index first = 0;  ///< The vertex of row 0.
  Block<float> block{};
};

/// Row i of `to` becomes the sum of the rows of `from`, each times its edge's weight over
/// `divisors[i]`.
inline void gather_side(const Graph& graph, const Side& from, const Eigen::VectorXd& divisors,
                        Side& to, Run& run) {
  const Index width = from.block.cols();
  run.parallel_for(to.block.rows(), graph.grain(width / lanes), [&](Index begin, Index end) {
    with_widest_vectors([&](auto bytes) {
      const auto panel = [&](auto size, Index col) SPECTRAL_INLINE_LAMBDA {
        constexpr int count = decltype(size)::value / int{sizeof(float)};
        using Lane = Pack<float, count>;
        const float* source = from.block.data() + col;
        for (Index i = begin; i < end; ++i) {
          const Graph::Row edges = graph.row(to.first + i);
          const double scale = 1 / divisors[to.first + i];
          Lane sum{};
          Lane second{};  // hides the adder's latency
          const auto add = [&](Index e, Lane& total) SPECTRAL_INLINE_LAMBDA {
            Lane other;
            std::memcpy(&other, source + (edges.neighbors[e] - from.first) * width, sizeof(Lane));
            total += other * static_cast<float>(edges.weights[e] * scale);
          };
          for (Index e = 0; e + 1 < edges.size; e += 2) {
            add(e, sum);
            add(e + 1, second);
          }
          if (edges.size % 2 == 1) add(edges.size - 1, sum);
          sum += second;
          std::memcpy(to.block.data() + i * width + col, &sum, sizeof(Lane));
        }
        return count;
      };
      constexpr int widest = decltype(bytes)::value;
      for (Index col = 0; col < width;) {
        col += (width - col) * 4 >= widest ? panel(bytes, col)
                                           : panel(VectorBytes<std::min(widest, 32)>{}, col);
      }
    });
  });
}

}  // namespace spectral::detail
