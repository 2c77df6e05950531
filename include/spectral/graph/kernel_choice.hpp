#pragma once

#include "spectral/kernel/similarity.hpp"

namespace spectral {

/// How a graph policy wants the points numbered.
enum class Numbering : std::uint8_t {
  rows,      ///< As the caller has them. Equal rows are unrelated.
  any,       ///< In whatever order is fastest. Equal rows stay apart, but get one label.
  distinct,  ///< The same, and equal rows are merged into one heavier vertex.
};

/// The pipeline's kernel, as a graph policy receives it.
struct KernelChoice {
  std::function<Similarity(Geometry&)> bind{};

  /// Binds it too, but suggests the kernel that suits this graph. `AutoKernel` takes the advice.
  template <class Suggested>
  Similarity bind_or(const Suggested& suggested, Geometry& geometry) const {
    geometry.suggested_kernel = [&] {
      geometry.run().report().kernel = Suggested::name;
      return suggested.bind(geometry);
    };
    Similarity similarity = bind(geometry);
    geometry.suggested_kernel = nullptr;
    return similarity;
  }
};

}  // namespace spectral
