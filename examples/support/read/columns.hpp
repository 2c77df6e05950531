#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/read/layout.hpp"
#include "support/read/source.hpp"

namespace examples {

/// Positions from 0.
struct Columns {
  std::vector<std::size_t> values;
  std::optional<std::size_t> weights;
};

/// Whether the layout names a column in words, which implies a header.
bool names_a_column(const Layout& layout);

/// The columns that `layout` asks for out of `width`: by default, all but the weights.
Columns choose_columns(const Source& source, const Layout& layout, std::size_t width,
                       std::span<const std::string> header = {});

}  // namespace examples
