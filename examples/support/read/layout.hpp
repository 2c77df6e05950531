#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace examples {

/// What a user may say of a file's layout. What is left empty is taken from the file.
struct Layout {
  std::vector<std::string> columns{};  ///< Names, numbers from 1, or ranges such as "2-5" and "3-".
  std::string weights{};               ///< The name or number of the column of weights.
  std::optional<char> delimiter{};     ///< A space stands for any run of blanks.
  std::optional<bool> header{};
  std::size_t skip_lines = 0;
  bool decimal_comma = false;
};

}  // namespace examples
