#pragma once

#include <cstddef>

#include "support/read/columns.hpp"
#include "support/read/formats.hpp"

namespace examples {

/// The columns that `layout` chooses from a whole matrix, whose entries `at(row, column)` gives.
template <class Scalar, class Entry>
Points<Scalar> gather(const Source& source, const Layout& layout, std::size_t rows,
                      std::size_t width, const Entry& at) {
  const Columns columns = choose_columns(source, layout, width);
  Points<Scalar> points{.table = {.rows = rows, .columns = columns.values.size()}};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < columns.values.size(); ++i) {
      points.table(row, i) = static_cast<Scalar>(at(row, columns.values[i]));
    }
    if (columns.weights) points.weights.push_back(static_cast<double>(at(row, *columns.weights)));
  }
  return points;
}

}  // namespace examples
