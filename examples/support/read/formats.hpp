#pragma once

// Every reader throws std::runtime_error, naming the file and, for text, the line.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "support/network.hpp"
#include "support/read/layout.hpp"
#include "support/read/source.hpp"
#include "support/table.hpp"

namespace examples {

/// The chosen columns of some rows of a file. Each list is complete or empty.
template <class Scalar>
struct Points {
  Table<Scalar> table{};
  std::vector<double> weights{};
  std::vector<std::string> ids{};
  std::vector<int> known{};          ///< -1 where the label is unknown.
  std::vector<std::string> names{};  ///< One per column.
  double share_read = 1;             ///< Of the file, with these rows; exactly 1 after the last.
};

/// Hands out the rows of a table in order. Its source must outlive it.
template <class Scalar>
struct Chunks {
  std::size_t columns = 0;
  /// That many rows, or fewer at the end.
  std::function<Points<Scalar>(std::size_t most)> next;

  [[nodiscard]] Points<Scalar> rest() const {
    return next(std::numeric_limits<std::size_t>::max());
  }
};

using Dataset = std::variant<Points<float>, Points<double>, Network, SparseTable>;

/// The same, with a table's rows yet to be read.
using OpenDataset = std::variant<Chunks<float>, Chunks<double>, Network, SparseTable>;

enum class Format : std::uint8_t { automatic, csv, npy, edges, mtx, image };

/// Goes by the first bytes, the extension and the titles of the columns, and else takes CSV.
Format guess_format(const Source& source, const Layout& layout = {});

/// Opens any format but an image.
OpenDataset open_dataset(const Source& source, Format format = Format::automatic,
                         const Layout& layout = {});

Dataset read_dataset(const Source& source, Format format = Format::automatic,
                     const Layout& layout = {});

/// Numbers between commas, semicolons, tabs, bars or blanks, with or without a header.
Chunks<double> open_csv(const Source& source, const Layout& layout = {});

/// A NumPy array of one or two dimensions, as float if float holds its type exactly.
OpenDataset open_npy(const Source& source, const Layout& layout = {});

/// A Matrix Market file. Coordinates are a network if they are square and not said to be a table.
OpenDataset open_matrix_market(const Source& source, const Layout& layout = {});

/// Undirected edges as "name name [weight]". Vertices are numbered by first appearance.
Network read_edge_list(const Source& source, const Layout& layout = {});

/// The same lines as "row column [value]". A row and a column may share a name.
SparseTable read_entry_list(const Source& source, const Layout& layout = {});

/// Whether a text shows itself to be an edge list, by its titles or NetworkX's dictionaries.
bool shows_edges(const Source& source, const Layout& layout);

}  // namespace examples
