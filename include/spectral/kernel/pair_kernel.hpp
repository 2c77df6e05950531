#pragma once

#include <functional>
#include <string_view>

namespace spectral {

/// The caller's weight for the edge between rows i < j, whatever their distance. It must be finite,
/// not negative, and safe to call from several threads.
struct PairKernel {
  static constexpr std::string_view name = "PairKernel";
  std::function<double(int i, int j)> weight{};
};

}  // namespace spectral
