#pragma once

#include <cstddef>
#include <vector>

namespace examples {

/// A row-major matrix. It keeps Eigen out of the readers and plots; `view` in views.hpp maps it.
template <class Scalar>
struct Table {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Scalar> values = std::vector<Scalar>(rows * columns);

  [[nodiscard]] Scalar& operator()(std::size_t row, std::size_t column) {
    return values[(row * columns) + column];
  }
  [[nodiscard]] Scalar operator()(std::size_t row, std::size_t column) const {
    return values[(row * columns) + column];
  }
};

}  // namespace examples
