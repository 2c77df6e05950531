#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "support/read/records.hpp"

namespace examples {

/// How the first values of a column are written.
struct Traits {
  std::size_t values = 0;  ///< Those that are not empty.
  std::size_t numbers = 0;
  std::size_t whole = 0;  ///< Numbers with no decimal mark or exponent.
  bool has_fractions = false;
  std::size_t words = 0;  ///< Other text that starts with a letter.
  bool distinct = true;
  bool counts_up = true;  ///< Whole numbers, each one more than the last.

  [[nodiscard]] bool is_numeric() const { return values > 0 && numbers == values; }
  [[nodiscard]] bool holds_names() const { return distinct && numbers == 0 && 2 * words > values; }
};

/// The first records of a text, on which every guess about its header and columns rests.
struct Preview {
  Preview(const Source& source, const Layout& layout);

  /// Of the rows from `first` on.
  [[nodiscard]] Traits traits(std::size_t column, std::size_t first) const;

  std::vector<Row> rows;  ///< The first may be a header.
  /// The last comment above the rows, if it has a word for each column, as NumPy and SNAP write it.
  Row commented_titles;
  std::size_t first_line = 1;
  bool first_ends_in_delimiter = false;
  char delimiter = 0;
  double bytes_per_row = 1;
};

inline std::string_view field_of(const Row& row, std::size_t column) {
  return column < row.size() ? row[column] : std::string_view{};
}

/// Whether `text` is a number with either decimal mark.
bool is_number(std::string_view text);

bool is_whole(std::string_view text);

}  // namespace examples
