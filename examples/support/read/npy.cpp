// A .npy file is a magic word, a version, the header's length, a Python dictionary, then the array.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "support/read/formats.hpp"
#include "support/read/gather.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

struct Array {
  std::string type{};  // Such as "f4".
  bool swapped = false;
  bool column_major = false;
  std::size_t rows = 0;
  std::size_t columns = 1;
  std::uint64_t offset = 0;  // Of the values.
};

// IEEE binary16: a sign, 5 bits of exponent and 10 of fraction.
struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const auto fraction = static_cast<float>(magnitude) * 0x1p-24F;
    const std::uint32_t rebias = magnitude >= 0x7C00U ? 255 - 31 : 127 - 15;
    const auto normal = std::bit_cast<float>((magnitude << 13U) + (rebias << 23U));
    const float value = magnitude < 0x400U ? fraction : normal;
    return bits == magnitude ? value : -value;
  }
};

template <class Stored>
Stored load(const char* address, bool swapped) {
  std::array<char, sizeof(Stored)> bytes{};
  std::memcpy(bytes.data(), address, bytes.size());
  if (swapped) std::ranges::reverse(bytes);
  return std::bit_cast<Stored>(bytes);
}

// The dictionary's text from the value of `key` on.
std::string_view value_of(const Source& source, std::string_view header, std::string_view key) {
  const std::size_t start = header.find_first_not_of(": ", header.find(':', header.find(key)));
  if (start == std::string_view::npos) source.fail(join("the NumPy header has no ", key));
  return header.substr(start);
}

std::vector<std::size_t> parse_shape(const Source& source, std::string_view text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos)
    source.fail("the NumPy header has a broken shape");
  std::string lengths(text.substr(1, close - 1));
  std::ranges::replace(lengths, ',', ' ');

  std::vector<std::size_t> shape;
  std::istringstream words(lengths);
  for (std::string word; words >> word;) {
    const auto length = parse<std::size_t>(word);
    if (!length) source.fail(join("the NumPy shape holds \"", printable(word), '"'));
    shape.push_back(*length);
  }
  return shape;
}

Array parse_array(const Source& source) {
  const std::string bytes = source.start(12);
  if (!bytes.starts_with("\x93NUMPY") || bytes.size() < 12) {
    source.fail("this is not a NumPy .npy file");
  }
  constexpr bool big_endian = std::endian::native == std::endian::big;
  const bool first_version = bytes[6] == 1;
  const std::size_t start = first_version ? 10 : 12;
  const std::size_t length = first_version ? load<std::uint16_t>(&bytes[8], big_endian)
                                           : load<std::uint32_t>(&bytes[8], big_endian);
  if (length > source.size() - start) source.fail("the NumPy header is cut short");
  std::string buffer;
  const std::string_view header = source.slice(start, length, buffer);

  const std::string_view type = value_of(source, header, "'descr'");
  if (!type.starts_with('\'') || type.size() < 3) {
    source.fail("the array has named fields; save a plain array of numbers");
  }
  const auto shape = parse_shape(source, value_of(source, header, "'shape'"));
  if (shape.empty() || shape.size() > 2) {
    source.fail(join("the array has ", shape.size(), " dimensions; reshape it to a point per row"));
  }
  return {.type = std::string(type.substr(2, type.find('\'', 2) - 2)),
          .swapped = type[1] == (big_endian ? '<' : '>'),
          .column_major = value_of(source, header, "'fortran_order'").starts_with("True"),
          .rows = shape.front(),
          .columns = shape.size() == 2 ? shape.back() : 1,
          .offset = start + length};
}

// Converts `count` stored values, from number `first` on, to every `step`th place from `out`.
template <class Stored, class Scalar>
void load_run(const Source& source, const Array& array, std::uint64_t first, std::size_t count,
              Scalar* out, std::size_t step) {
  constexpr std::size_t block = std::size_t{1} << 14U;
  std::string buffer;
  for (std::size_t done = 0; done < count; done += block) {
    const std::string_view bytes =
        source.slice(array.offset + ((first + done) * sizeof(Stored)),
                     std::min(block, count - done) * sizeof(Stored), buffer);
    for (std::size_t i = 0; i < bytes.size() / sizeof(Stored); ++i) {
      out[(done + i) * step] =
          static_cast<Scalar>(load<Stored>(&bytes[i * sizeof(Stored)], array.swapped));
    }
  }
}

template <class Stored>
OpenDataset convert(const Source& source, const Layout& layout, const Array& array) {
  if (array.rows == 0 || array.columns == 0) source.fail("the array is empty");
  const std::uint64_t bytes = source.size() - array.offset;
  // Dividing first keeps a wild shape from overflowing.
  if (bytes / sizeof(Stored) / array.columns != array.rows ||
      bytes != array.rows * array.columns * sizeof(Stored)) {
    source.fail(join("the header promises ", array.rows, " x ", array.columns, " values of ",
                     count_of(sizeof(Stored), "byte"), ", but the data has ",
                     count_of(bytes, "byte")));
  }
  using Scalar =
      std::conditional_t<std::is_same_v<Stored, float> || sizeof(Stored) <= 2, float, double>;
  return chunks_of<Scalar>(source, layout, array.rows, array.columns,
                           [&source, array](std::size_t first, Table<Scalar>& table) {
    if (!array.column_major) {
      load_run<Stored>(source, array, first * array.columns, table.values.size(),
                       table.values.data(), 1);
      return;
    }
    for (std::size_t column = 0; column < array.columns && table.rows > 0; ++column) {
      load_run<Stored>(source, array, (column * array.rows) + first, table.rows, &table(0, column),
                       array.columns);
    }
  });
}

}  // namespace

OpenDataset open_npy(const Source& source, const Layout& layout) {
  const Array array = parse_array(source);
  const std::string_view type = array.type;
  if (type == "f2") return convert<Half>(source, layout, array);
  if (type == "f4") return convert<float>(source, layout, array);
  if (type == "f8") return convert<double>(source, layout, array);
  if (type == "i1") return convert<std::int8_t>(source, layout, array);
  if (type == "i2") return convert<std::int16_t>(source, layout, array);
  if (type == "i4") return convert<std::int32_t>(source, layout, array);
  if (type == "i8") return convert<std::int64_t>(source, layout, array);
  if (type == "u1" || type == "b1") return convert<std::uint8_t>(source, layout, array);
  if (type == "u2") return convert<std::uint16_t>(source, layout, array);
  if (type == "u4") return convert<std::uint32_t>(source, layout, array);
  if (type == "u8") return convert<std::uint64_t>(source, layout, array);
  source.fail(join("cannot read the NumPy type \"", printable(type),
                   "\"; save the array as float32 or float64"));
}

}  // namespace examples
