#pragma once

// What the titles of columns say. Case and punctuation do not count: "CustomerID" is "customer id".

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace examples {

/// Whether the title starts or ends with the word "id", or is what pandas calls its index.
bool is_id_title(std::string_view title);

/// Whether the title suits a column of row numbers or names, though a feature may bear it too.
bool is_row_title(std::string_view title);

bool is_weight_title(std::string_view title);

using Ends = std::array<std::size_t, 2>;

/// The two columns whose titles name the ends of an edge.
std::optional<Ends> find_ends(std::span<const std::string> titles);

}  // namespace examples
