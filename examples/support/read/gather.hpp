#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

#include "support/read/columns.hpp"
#include "support/read/formats.hpp"
#include "support/text.hpp"

namespace examples {

/// Fills a table with the whole rows of a matrix from `first` on.
template <class Scalar>
using RowLoader = std::function<void(std::size_t first, Table<Scalar>&)>;

/// Adds the chosen columns of `whole` to `points`.
template <class Scalar>
void gather(const Source& source, const Columns& columns, const Table<Scalar>& whole,
            Points<Scalar>& points) {
  for (std::size_t row = 0; row < whole.rows; ++row) {
    for (const std::size_t i : columns.values) points.table.values.push_back(whole(row, i));
    if (columns.weights)
      points.weights.push_back(static_cast<double>(whole(row, *columns.weights)));
    if (columns.id) points.ids.push_back(rounded(static_cast<double>(whole(row, *columns.id)), 17));
    if (columns.known) {
      const auto value = static_cast<double>(whole(row, *columns.known));
      const auto label = as_label(value);
      if (!label) source.fail(join(value, ' ', not_a_label));
      points.known.push_back(*label);
    }
  }
  points.table.rows += whole.rows;
}

/// The columns that `layout` chooses from a matrix that has no header.
template <class Scalar>
Chunks<Scalar> chunks_of(const Source& source, const Layout& layout, std::size_t rows,
                         std::size_t width, const RowLoader<Scalar>& load) {
  const Columns columns = choose_columns(source, layout, width);
  const bool all = !layout.chooses_columns();
  const std::size_t first = rows * layout.part / layout.parts;
  const std::size_t last = rows * (layout.part + 1) / layout.parts;
  return {columns.values.size(), [=, &source, done = first](std::size_t most) mutable {
    const std::size_t end = done + std::min(most, last - done);
    const double share =
        end == last ? 1 : static_cast<double>(end - first) / static_cast<double>(last - first);
    Points<Scalar> points{.table = {.rows = all ? end - done : 0, .columns = columns.values.size()},
                          .share_read = share};
    if (all) load(std::exchange(done, end), points.table);
    points.table.values.reserve((end - done) * points.table.columns);
    while (done < end) {
      constexpr std::size_t block_values = std::size_t{1} << 18U;
      Table<Scalar> whole{.rows = std::min(end - done, 1 + (block_values / width)),
                          .columns = width};
      load(std::exchange(done, done + whole.rows), whole);
      gather(source, columns, whole, points);
    }
    return points;
  }};
}

}  // namespace examples
