#pragma once

// Every reader throws std::runtime_error, naming the file and, for text, the line.

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "support/network.hpp"
#include "support/read/layout.hpp"
#include "support/read/source.hpp"
#include "support/table.hpp"

namespace examples {

/// The chosen columns of a file.
template <class Scalar>
struct Points {
  Table<Scalar> table{};
  std::vector<double> weights{};     ///< One per row, or none.
  std::vector<std::string> names{};  ///< One per column, or none.
};

using Dataset = std::variant<Points<float>, Points<double>, Network>;

enum class Format : std::uint8_t { automatic, csv, npy, edges, mtx };

/// Reads any format. `automatic` goes by the first bytes, then by the extension, else takes CSV.
Dataset read_dataset(const Source& source, Format format = Format::automatic,
                     const Layout& layout = {});

/// Numbers between commas, semicolons, tabs, bars or blanks, with or without a header.
Points<double> read_csv(const Source& source, const Layout& layout = {});

/// A NumPy array of one or two dimensions, as float if float holds its type exactly.
Dataset read_npy(const Source& source, const Layout& layout = {});

/// Undirected edges as "name name [weight]". Vertices are numbered by first appearance.
Network read_edge_list(const Source& source, const Layout& layout = {});

/// A Matrix Market file: a network if it is in coordinate format, points if it is an array.
Dataset read_matrix_market(const Source& source, const Layout& layout = {});

}  // namespace examples
