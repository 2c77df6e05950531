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
  std::vector<std::size_t> values{};
  std::optional<std::size_t> weights{};
  std::optional<std::size_t> id{};
  std::optional<std::size_t> known{};
};

/// A value as a known label, with -1 for unknown. pandas writes 2.0 and NaN in a column with gaps.
std::optional<int> as_label(double value);
inline constexpr const char* not_a_label =
    "is not a label: a whole number from 0, or -1 or nothing if unknown";

/// Whether the layout names a column in words, which implies a header.
bool names_a_column(const Layout& layout);

/// The columns that `layout` asks for out of `width`: by default, all that have no other role.
Columns choose_columns(const Source& source, const Layout& layout, std::size_t width,
                       std::span<const std::string> header = {});

}  // namespace examples
