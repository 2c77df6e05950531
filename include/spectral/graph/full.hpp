#pragma once

#include "spectral/graph/from_radius.hpp"
#include "spectral/graph/kernel_choice.hpp"
#include "spectral/kernel/gaussian.hpp"

namespace spectral {

/// An edge between every two points; `Gaussian` unless a kernel is named. Weights below rounding
/// are not stored, so a narrow kernel gives a sparse graph. A wide one takes 8 n^2 bytes, or
/// throws `MemoryLimitError`.
struct FullGraph {
  static constexpr std::string_view name = "FullGraph";
  static constexpr Numbering numbering = Numbering::any;

  [[nodiscard]] static Graph build(Geometry& geometry, const KernelChoice& kernel) {
    const Similarity similarity = kernel.bind_or(Gaussian{}, geometry);
    geometry.run().enter(Stage::graph);
    const double share = detail::share_within(geometry, similarity.reach);
    if (share > detail::complete_share || geometry.size() <= 512) {
      return detail::complete_graph(geometry, similarity, detail::unlimited);
    }
    return detail::graph_from_radius(geometry, similarity, similarity.reach, share,
                                     outlier_links(geometry, similarity.reach));
  }

 private:
  // All of an outlier's weights are tiny, so its nearest ones matter however small they are.
  static detail::Array<detail::Link> outlier_links(Geometry& geometry, double reach) {
    const NeighborTable table = geometry.nearest(8);
    detail::Array<detail::Link> links;
    for (int i = 0; i < table.size(); ++i) {
      for (int t = 0; t < table.count(); ++t) {
        const int j = table.neighbors(i)[t];
        const Span<const int> back = table.neighbors(j);
        const bool listed_already = j < i && std::find(back.begin(), back.end(), i) != back.end();
        if (table.distances(i)[t] > reach && !listed_already) {
          links.push_back({table.distances(i)[t], i, j});
        }
      }
    }
    return links;
  }
};

}  // namespace spectral
