#pragma once

#include "spectral/kernel/similarity.hpp"

namespace spectral {

/// How a graph policy wants the points numbered.
enum class Numbering : std::uint8_t {
  rows,      ///< As the caller has them. Equal rows are unrelated.
  any,       ///< In whatever order is fastest. Equal rows stay apart, but get one label.
  distinct,  ///< The same, and equal rows are merged into one heavier vertex.
};

/// The kernel that the caller named, if any, as a graph policy receives it.
struct KernelChoice {
  std::string_view name{};
  std::function<Similarity(Geometry&)> named{};

  /// Binds the named kernel, or else the one that suits the graph.
  template <class Default>
  Similarity bind_or(const Default& fallback, Geometry& geometry) const {
    geometry.run().report().kernel = named ? name : Default::name;
    return named ? named(geometry) : fallback.bind(geometry);
  }
};

}  // namespace spectral
