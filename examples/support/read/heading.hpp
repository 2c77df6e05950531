#pragma once

// The rules that find a table's header and ids. Each refuses a file that reads well in two ways.

#include <cstddef>

#include "support/read/columns.hpp"
#include "support/read/preview.hpp"

namespace examples {

struct Heading {
  bool has_header = false;
  std::size_t width = 0;
  Row titles{};  ///< One per column, or none.
  Columns columns{};
};

Heading find_heading(const Source& source, const Layout& layout, const Preview& preview);

}  // namespace examples
