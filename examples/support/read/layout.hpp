#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace examples {

/// What the numbers of a file stand for.
enum class Holds : std::uint8_t { automatic, points, bipartite, affinity, distances, similarities };

/// What a user may say of a file's layout. What is left empty is taken from the file.
struct Layout {
  std::vector<std::string> columns{};  ///< Names, numbers from 1, or ranges such as "2-5" and "3-".
  std::string weights{};               ///< The name or number of the column of weights,
  std::string id{};                    ///< of the rows' names,
  std::string known{};                 ///< and of the labels known beforehand.
  std::optional<char> delimiter{};     ///< A space stands for any run of blanks.
  std::optional<bool> header{};
  std::optional<bool> comments{};  ///< Whether a line that starts like a comment is one.
  std::size_t skip_lines = 0;
  bool decimal_comma = false;
  Holds holds = Holds::automatic;
  /// Of an array cut into `parts` equal runs of rows, only run `part` is read. It may be empty.
  std::size_t part = 0;
  std::size_t parts = 1;

  [[nodiscard]] bool holds_points() const { return holds <= Holds::points; }
  [[nodiscard]] bool is_square() const { return holds >= Holds::affinity; }
  [[nodiscard]] bool chooses_columns() const {
    return !(columns.empty() && weights.empty() && id.empty() && known.empty());
  }
};

}  // namespace examples
