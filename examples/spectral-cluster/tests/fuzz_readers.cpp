// The first two bytes choose a format and a layout, and the rest are the file. A reader must either
// refuse it with a message that names the file, or return data that is safe to use.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "support/read/formats.hpp"
#include "support/read/row_lists.hpp"

namespace {

using namespace examples;

Layout layout_from(unsigned bits, unsigned more) {
  Layout layout{.holds = static_cast<Holds>(more % 6)};
  if ((more / 6 & 1U) != 0) layout.id = "1";
  if ((more / 6 & 2U) != 0) layout.known = "2";
  if ((more / 6 & 4U) != 0) layout.comments = false;
  if ((bits & 1U) != 0) layout.columns = {"1", "2-"};
  if ((bits & 2U) != 0) layout.weights = (bits & 4U) != 0 ? "w" : "3";
  if ((bits & 8U) != 0) layout.header = (bits & 16U) != 0;
  if ((bits & 32U) != 0) layout.delimiter = ' ';
  layout.decimal_comma = (bits & 64U) != 0;
  layout.skip_lines = bits >> 7U;
  return layout;
}

template <class Scalar>
bool is_sound(const Points<Scalar>& points) {
  const auto& [rows, columns, values] = points.table;
  return !values.empty() && values.size() == rows * columns &&
         (points.weights.empty() || points.weights.size() == rows) &&
         (points.ids.empty() || points.ids.size() == rows) &&
         (points.known.empty() || points.known.size() == rows) &&
         (points.names.empty() || points.names.size() == columns);
}

bool is_sound(const SparseTable& table) {
  return std::ranges::all_of(table.entries, [&](const Link& link) {
    return std::min(link.from, link.to) >= 0 && link.from < table.rows && link.to < table.columns;
  });
}

bool is_sound(const Network& network) {
  return (network.names.empty() || std::ssize(network.names) == network.vertices) &&
         std::ranges::all_of(network.links, [&](const Link& link) {
    return std::min(link.from, link.to) >= 0 && std::max(link.from, link.to) < network.vertices &&
           link.weight >= 0;
  });
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  constexpr std::array formats{Format::automatic, Format::csv, Format::npy, Format::edges,
                               Format::mtx};
  if (size < 2) return 0;
  const Source source{.name = "input", .bytes = {bytes + 2, bytes + size}};
  try {
    if (bytes[0] == 254) read_pairs(source, {.rows = 9});
    if (bytes[0] == 255) read_known_labels(source, {.rows = 9});
    const Dataset data = read_dataset(source, formats.at(bytes[0] % formats.size()),
                                      layout_from(bytes[1], bytes[0] / 5U));
    if (!std::visit([](const auto& held) { return is_sound(held); }, data)) std::abort();
  } catch (const std::runtime_error& error) {
    if (!std::string_view(error.what()).starts_with("input:")) std::abort();
  }
  return 0;
}
