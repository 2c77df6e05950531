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
  std::string_view type{};  // Such as "f4".
  bool swapped = false;
  bool column_major = false;
  std::size_t rows = 0;
  std::size_t columns = 1;
  std::string_view data{};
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
  const std::string_view bytes = source.bytes;
  if (!bytes.starts_with("\x93NUMPY") || bytes.size() < 12) {
    source.fail("this is not a NumPy .npy file");
  }
  constexpr bool big_endian = std::endian::native == std::endian::big;
  const bool first_version = bytes[6] == 1;
  const std::size_t start = first_version ? 10 : 12;
  const std::size_t length = first_version ? load<std::uint16_t>(&bytes[8], big_endian)
                                           : load<std::uint32_t>(&bytes[8], big_endian);
  if (length > bytes.size() - start) source.fail("the NumPy header is cut short");
  const std::string_view header = bytes.substr(start, length);

  const std::string_view type = value_of(source, header, "'descr'");
  if (!type.starts_with('\'') || type.size() < 3) {
    source.fail("the array has named fields; save a plain array of numbers");
  }
  const auto shape = parse_shape(source, value_of(source, header, "'shape'"));
  if (shape.empty() || shape.size() > 2) {
    source.fail(join("the array has ", shape.size(), " dimensions; reshape it to a point per row"));
  }
  return {.type = type.substr(2, type.find('\'', 2) - 2),
          .swapped = type[1] == (big_endian ? '<' : '>'),
          .column_major = value_of(source, header, "'fortran_order'").starts_with("True"),
          .rows = shape.front(),
          .columns = shape.size() == 2 ? shape.back() : 1,
          .data = bytes.substr(start + length)};
}

template <class Stored>
Dataset convert(const Source& source, const Layout& layout, const Array& array) {
  if (array.rows == 0 || array.columns == 0) source.fail("the array is empty");
  // Dividing first keeps a wild shape from overflowing.
  if (array.data.size() / sizeof(Stored) / array.columns != array.rows ||
      array.data.size() != array.rows * array.columns * sizeof(Stored)) {
    source.fail(join("the header promises ", array.rows, " x ", array.columns, " values of ",
                     count_of(sizeof(Stored), "byte"), ", but the data has ",
                     count_of(array.data.size(), "byte")));
  }
  using Scalar =
      std::conditional_t<std::is_same_v<Stored, float> || sizeof(Stored) <= 2, float, double>;
  const std::size_t row_step = sizeof(Stored) * (array.column_major ? 1 : array.columns);
  const std::size_t column_step = sizeof(Stored) * (array.column_major ? array.rows : 1);
  const auto entry = [=](std::size_t row, std::size_t column) {
    return load<Stored>(&array.data[(row * row_step) + (column * column_step)], array.swapped);
  };
  return gather<Scalar>(source, layout, array.rows, array.columns, entry);
}

}  // namespace

Dataset read_npy(const Source& source, const Layout& layout) {
  const Array array = parse_array(source);
  const std::string_view type = array.type;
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
