#include "support/read/columns.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "support/text.hpp"

namespace examples {
namespace {

struct Range {  // From 1, both ends included.
  std::size_t first;
  std::size_t last;
};

std::optional<Range> parse_range(std::string_view text, std::size_t width) {
  const std::size_t dash = text.find('-');
  const auto first = parse<std::size_t>(text.substr(0, dash));
  if (!first) return std::nullopt;
  if (dash == std::string_view::npos) return Range{*first, *first};
  const auto last = text.ends_with('-') ? width : parse<std::size_t>(text.substr(dash + 1));
  if (!last) return std::nullopt;
  return Range{*first, *last};
}

Range find_columns(const Source& source, const std::string& wanted, std::size_t width,
                   std::span<const std::string> header) {
  const auto range = parse_range(wanted, width);
  if (range && range->first >= 1 && range->first <= range->last && range->last <= width) {
    return *range;
  }
  const auto matches = std::ranges::count(header, wanted);
  if (matches > 1) source.fail(join("several columns are named \"", printable(wanted), '"'));
  if (matches == 0) {
    std::string names;
    for (const std::string& name : header) names += (names.empty() ? ": " : ", ") + name;
    source.fail(join("there is no column \"", printable(wanted), "\"; the columns are 1 to ", width,
                     printable(names, 200)));
  }
  const auto index = static_cast<std::size_t>(std::ranges::find(header, wanted) - header.begin());
  return {index + 1, index + 1};
}

}  // namespace

std::optional<int> as_label(double value) {
  if (std::isnan(value)) return -1;
  if (value < -1 || value > std::numeric_limits<int>::max() || value != std::floor(value)) {
    return std::nullopt;
  }
  return static_cast<int>(value);
}

bool names_a_column(const Layout& layout) {
  const auto is_name = [](const std::string& text) {
    return !text.empty() && !parse_range(text, 0);
  };
  return is_name(layout.weights) || is_name(layout.id) || is_name(layout.known) ||
         std::ranges::any_of(layout.columns, is_name);
}

Columns choose_columns(const Source& source, const Layout& layout, std::size_t width,
                       std::span<const std::string> header) {
  const auto one = [&](const char* flag, const std::string& wanted) -> std::optional<std::size_t> {
    if (wanted.empty()) return std::nullopt;
    const auto [first, last] = find_columns(source, wanted, width, header);
    if (first != last) source.fail(join(flag, " takes one column"));
    return first - 1;
  };
  Columns chosen{.weights = one("--weights", layout.weights),
                 .id = one("--id", layout.id),
                 .known = one("--known-column", layout.known)};
  const auto add = [&](Range range) {
    for (std::size_t column = range.first - 1; column < range.last; ++column) {
      if (column != chosen.weights && column != chosen.id && column != chosen.known) {
        chosen.values.push_back(column);
      }
    }
  };
  if (layout.columns.empty()) add({1, width});
  for (const std::string& wanted : layout.columns) add(find_columns(source, wanted, width, header));
  if (chosen.values.empty()) source.fail("no column is left to cluster");
  return chosen;
}

}  // namespace examples
