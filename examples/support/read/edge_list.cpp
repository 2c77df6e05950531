#include <algorithm>
#include <unordered_map>

#include "support/read/columns.hpp"
#include "support/read/formats.hpp"
#include "support/read/records.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

bool is_weight_title(std::string_view title) { return lowercase(title) == "weight"; }

// Any word may be a vertex, so only the customary titles mark a header.
bool has_edge_titles(const Records& records) {
  const std::string titles = lowercase(join(records.field(0), ' ', records.field(1)));
  return titles == "source target" || titles == "from to" || titles == "src dst" ||
         titles == "node1 node2" ||
         (records.fields().size() > 2 && !records.is_number(2) &&
          std::ranges::any_of(records.fields(), is_weight_title));
}

Columns choose_edge_columns(const Source& source, const Records& records, Layout layout,
                            std::span<const std::string> header) {
  const auto title = std::ranges::find_if(header, is_weight_title);
  if (title != header.end() && layout.weights.empty() && layout.columns.empty())
    layout.weights = *title;
  Columns columns = choose_columns(source, layout, records.fields().size(), header);
  if (columns.values.size() == 3 && !columns.weights) {
    columns.weights = columns.values.back();
    columns.values.pop_back();
  }
  if (columns.values.size() != 2) {
    records.fail(join("an edge is two vertices and perhaps a weight, but found ",
                      count_of(columns.values.size(), "column"), "; see --columns"));
  }
  return columns;
}

}  // namespace

Network read_edge_list(const Source& source, const Layout& layout) {
  Records records(source, layout);
  if (!records.next()) source.fail("there are no edges");
  const std::size_t width = records.fields().size();

  std::vector<std::string> header;
  if (layout.header.value_or(names_a_column(layout) || has_edge_titles(records))) {
    header.assign(records.fields().begin(), records.fields().end());
  }
  const Columns columns = choose_edge_columns(source, records, layout, header);
  if (!header.empty() && !records.next()) records.fail("there is a header but no edges");

  Network network;
  std::unordered_map<std::string, int> numbers;
  const auto vertex = [&](std::size_t column) {
    const std::string_view name = records.field(column);
    if (name.empty()) records.fail(join("column ", column + 1, " names no vertex"));
    const auto [entry, is_new] = numbers.try_emplace(std::string(name), network.vertices);
    if (is_new) {
      network.names.emplace_back(name);
      ++network.vertices;
    }
    return entry->second;
  };
  for (bool more = true; more; more = records.next()) {
    records.expect_at_most(width);
    network.links.push_back({.from = vertex(columns.values[0]),
                             .to = vertex(columns.values[1]),
                             .weight = columns.weights ? records.weight(*columns.weights) : 1.0});
  }
  return network;
}

}  // namespace examples
