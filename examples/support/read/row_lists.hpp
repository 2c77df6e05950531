#pragma once

// Files that speak of the rows of another: by id if its rows have ids, else by number from 0.

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "support/read/source.hpp"

namespace examples {

struct RowNames {
  std::size_t rows = 0;
  std::span<const std::string> ids{};  ///< One per row, or none.
};

/// Two rows on each line.
std::vector<std::array<int, 2>> read_pairs(const Source& source, RowNames names);

/// A label for each row, -1 where unknown, from a line for every row or from lines "row,label".
std::vector<int> read_known_labels(const Source& source, RowNames names);

}  // namespace examples
