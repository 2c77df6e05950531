#pragma once

#include <string>
#include <vector>

namespace examples {

struct Link {
  int from = 0;
  int to = 0;
  double weight = 1;

  bool operator==(const Link&) const = default;
};

/// A weighted graph whose vertices are numbered from 0.
struct Network {
  int vertices = 0;
  std::vector<Link> links{};
  std::vector<std::string> names{};  ///< One per vertex, or none when the file has no names.
  bool directed = false;             ///< Whether a link stands for W(from, to) alone.
};

/// A matrix of any shape, as links from rows to columns. The values of repeated links add up.
struct SparseTable {
  int rows = 0;
  int columns = 0;
  std::vector<Link> entries{};
  std::vector<std::string> ids{};    ///< One per row, or none.
  std::vector<std::string> names{};  ///< One per column, or none.
};

}  // namespace examples
