#include "support/read/formats.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "support/text.hpp"

namespace examples {
namespace {

// Files that hold data in a form that no reader takes, by their first bytes.
void refuse_containers(const Source& source) {
  constexpr std::array<std::pair<std::string_view, const char*>, 4> containers{{
      {"PK\x03\x04",
       "a zip archive, as an .npz or .xlsx file is. Save one array with numpy.save, a sparse "
       "matrix with scipy.io.mmwrite, or a sheet as CSV"},
      {"\x1F\x8B", "compressed with gzip. Unpack it, or pipe it in through zcat"},
      {"\x89HDF", "an HDF5 file. Save one array with numpy.save"},
      {"PAR1\x15", "a Parquet file. Save it as CSV, or with numpy.save"},
  }};
  const std::string start = source.start(8);
  for (const auto& [signature, advice] : containers) {
    if (start.starts_with(signature)) source.fail(join("this is ", advice));
  }
}

template <class Scalar>
Dataset read_whole(Chunks<Scalar>& chunks) {
  return chunks.rest();
}

template <class Held>
Dataset read_whole(Held& held) {
  return std::move(held);
}

}  // namespace

Format guess_format(const Source& source, const Layout& layout) {
  refuse_containers(source);
  // Far enough to see past a byte-order mark or an empty line.
  const std::string start = source.start(32);
  if (start.starts_with("\x93NUMPY")) return Format::npy;
  if (start.starts_with("\x89PNG") || start.starts_with("\xFF\xD8\xFF")) return Format::image;
  if (lowercase(start).contains("%matrixmarket")) return Format::mtx;

  const std::string name = lowercase(source.name);
  if (name.ends_with(".npy")) return Format::npy;
  if (name.ends_with(".mtx")) return Format::mtx;
  if (name.ends_with(".edges") || name.ends_with(".edgelist")) return Format::edges;
  return shows_edges(source, layout) ? Format::edges : Format::csv;
}

OpenDataset open_dataset(const Source& source, Format format, const Layout& layout) {
  refuse_containers(source);
  switch (format == Format::automatic ? guess_format(source, layout) : format) {
    case Format::npy:
      return open_npy(source, layout);
    case Format::mtx:
      return open_matrix_market(source, layout);
    case Format::edges:
      if (layout.holds == Holds::bipartite) return read_entry_list(source, layout);
      return read_edge_list(source, layout);
    case Format::image:
      source.fail("this is an image, not a table or a network");
    default:
      return open_csv(source, layout);
  }
}

Dataset read_dataset(const Source& source, Format format, const Layout& layout) {
  OpenDataset data = open_dataset(source, format, layout);
  return std::visit([](auto& held) { return read_whole(held); }, data);
}

}  // namespace examples
