#pragma once

#include "spectral/kernel/local_scales.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral {

/// The default on kNN graphs.
struct AutoKernel {
  static constexpr std::string_view name = "AutoKernel";

  [[nodiscard]] static int neighbors_needed(int /*points*/) { return 10; }

  [[nodiscard]] static Similarity bind(Geometry& geometry) {
    const auto scales = detail::local_scales(geometry, 1, 10);
    const double typical = (*scales)[0];
    return {[scales, typical](int i, Span<const int> others, double* values) {
      double ratio[4096];
      for (Index t = 0; t < others.size(); ++t) ratio[t] = values[t] = (values[t] / (*scales)[i]) * (values[t] / (*scales)[others[t]]);
      detail::decay(values, others.size());
      for (Index t = 0; t < others.size(); ++t) values[t] = (values[t] + 1e-3 / (1 + ratio[t])) * std::sqrt((typical / (*scales)[i]) * (typical / (*scales)[others[t]]));
    }};
  }
};

}  // namespace spectral
