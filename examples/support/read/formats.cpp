#include "support/read/formats.hpp"

#include <string_view>

#include "support/text.hpp"

namespace examples {
namespace {

Format guess_format(const Source& source) {
  // Far enough to see past a byte-order mark or an empty line.
  const std::string start = lowercase(std::string_view(source.bytes).substr(0, 32));
  if (source.bytes.starts_with("\x93NUMPY")) return Format::npy;
  if (start.find("%matrixmarket") != std::string::npos) return Format::mtx;

  const std::string name = lowercase(source.name);
  if (name.ends_with(".npy")) return Format::npy;
  if (name.ends_with(".mtx")) return Format::mtx;
  if (name.ends_with(".edges") || name.ends_with(".edgelist")) return Format::edges;
  return Format::csv;
}

}  // namespace

Dataset read_dataset(const Source& source, Format format, const Layout& layout) {
  switch (format == Format::automatic ? guess_format(source) : format) {
    case Format::npy:
      return read_npy(source, layout);
    case Format::mtx:
      return read_matrix_market(source, layout);
    case Format::edges:
      return read_edge_list(source, layout);
    default:
      return read_csv(source, layout);
  }
}

}  // namespace examples
