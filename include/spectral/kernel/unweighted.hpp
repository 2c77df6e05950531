#pragma once

#include "spectral/kernel/similarity.hpp"

namespace spectral {

/// Weight 1 on every edge.
struct Unweighted {
  static constexpr std::string_view name = "Unweighted";

  [[nodiscard]] static Similarity bind(Geometry& /*geometry*/) {
    return {[](int, Span<const int> others, double* values) {
      std::fill_n(values, others.size(), 1.0);
    }};
  }
};

}  // namespace spectral
