#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "support/read/formats.hpp"
#include "support/read/heading.hpp"
#include "support/read/titles.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

bool has_dictionaries(const Preview& preview) {
  return std::ranges::any_of(
      preview.rows, [](const Row& row) { return row.size() == 3 && is_dictionary(row[2]); });
}

bool has_ends(const Columns& columns, const Ends& ends) {
  return std::ranges::count(columns.values, ends[0]) > 0 &&
         std::ranges::count(columns.values, ends[1]) > 0;
}

// Any word may be a vertex. A header names the ends, or has words above columns of numbers, and its
// words do not come back as vertices.
bool starts_with_titles(const Preview& preview) {
  const Row& first = preview.rows.front();
  if (first.front().empty() && first.size() > 2 && preview.traits(0, 1).counts_up) return true;
  const Ends ends = find_ends(first).value_or(Ends{0, 1});
  const bool recurs =
      std::any_of(preview.rows.begin() + 1, preview.rows.end(), [&](const Row& row) {
    return std::ranges::any_of(row, [&](const std::string& name) {
      return !name.empty() &&
             (name == field_of(first, ends[0]) || name == field_of(first, ends[1]));
    });
  });
  if (find_ends(first) && !recurs) return true;
  if (first.size() > 2 && !is_number(first[2]) && std::ranges::any_of(first, is_weight_title)) {
    return true;
  }
  const auto titles_numbers = [&](std::size_t column) {
    return preview.traits(column, 1).is_numeric();
  };
  return !recurs && std::ranges::none_of(first, is_number) &&
         ((titles_numbers(0) && titles_numbers(1)) || (first.size() > 2 && titles_numbers(2)));
}

Heading find_edge_heading(const Source& source, Layout layout, const Preview& preview) {
  if (preview.rows.empty()) source.fail("there are no edges");
  if (!layout.id.empty() || !layout.known.empty()) {
    source.fail("--id and --known-column do not apply to an edge list");
  }
  if (has_dictionaries(preview)) return {.width = 3, .columns = {.values = {0, 1}, .weights = 2}};

  const bool implied = names_a_column(layout) && preview.commented_titles.empty();
  Heading heading{.has_header = layout.header.value_or(implied || starts_with_titles(preview)),
                  .width = preview.rows.front().size()};
  // Any comment of two or three words would pass for titles, so it counts only if it is asked for.
  if (names_a_column(layout)) heading.titles = preview.commented_titles;
  if (heading.has_header) heading.titles = preview.rows.front();
  if (heading.titles.empty() && heading.width == 2 && !layout.chooses_columns()) heading.width = 3;

  const Row& titles = heading.titles;
  const auto weight = std::ranges::find_if(titles, is_weight_title);
  const bool chosen = !layout.columns.empty();
  if (!chosen && !titles.empty()) {
    if (weight != titles.end() && layout.weights.empty()) layout.weights = *weight;
    if (titles.front().empty()) layout.columns = {"2-"};  // pandas' index.
  }
  Columns& columns = heading.columns = choose_columns(source, layout, heading.width, titles);
  if (const auto ends = find_ends(titles); ends && has_ends(columns, *ends) && !chosen) {
    // The ends go first. With a weight found, any other columns are the edge's other attributes.
    std::erase_if(columns.values, [&](std::size_t column) {
      return columns.weights || column == (*ends)[0] || column == (*ends)[1];
    });
    columns.values.insert(columns.values.begin(), ends->begin(), ends->end());
  }
  if (columns.values.size() == 3 && !columns.weights) {
    columns.weights = columns.values.back();
    columns.values.pop_back();
  }
  if (columns.values.size() != 2) {
    source.fail(preview.first_line, join("an edge is two vertices and perhaps a weight, but found ",
                                         count_of(columns.values.size(), "column"),
                                         "; see --columns, --weights and --format"));
  }
  return heading;
}

// The value of `key` in {'weight': 2.0}, which NumPy 2 turns into {'weight': np.float64(2.0)}.
double weight_in_dictionary(const Records& records, std::size_t column, const std::string& key) {
  std::string_view text = records.field(column);
  const std::string start = '\'' + key + "':";
  const std::size_t found = text.find(start);
  if (found == std::string_view::npos) return 1;
  text.remove_prefix(found + start.size());
  text = trimmed(text.substr(0, text.find_first_of(",)}")));
  if (text.starts_with("np.")) text.remove_prefix(text.find('(') + 1);
  const double weight = parse<double>(text).value_or(-1);
  if (!(weight >= 0 && std::isfinite(weight))) records.refuse(column, "has no weight from 0 up");
  return weight;
}

/// Numbers names by first appearance.
struct Names {
  std::vector<std::string> list;
  std::unordered_map<std::string, int> numbers;

  int number_in(const Records& records, std::size_t column) {
    const std::string_view name = records.field(column);
    if (name.empty()) records.fail(join("column ", column + 1, " names no vertex"));
    const auto [entry, is_new] =
        numbers.try_emplace(std::string(name), static_cast<int>(list.size()));
    if (is_new) list.emplace_back(name);
    return entry->second;
  }
  [[nodiscard]] int count() const { return static_cast<int>(list.size()); }
};

std::vector<Link> read_links(const Source& source, const Layout& layout, Names& from, Names& to) {
  const Preview preview(source, layout);
  const Heading heading = find_edge_heading(source, layout, preview);
  const Columns& columns = heading.columns;
  const std::string key = layout.weights.empty() ? "weight" : layout.weights;
  Records records(source, layout);
  const auto weight_in = [&](std::size_t column) {
    if (is_dictionary(records.field(column))) return weight_in_dictionary(records, column, key);
    return records.field(column).empty() && layout.weights.empty() ? 1 : records.weight(column);
  };
  if (!layout.weights.empty() && has_dictionaries(preview) &&
      std::ranges::none_of(
          preview.rows, [&](const Row& row) { return row.back().contains('\'' + key + "':"); })) {
    source.fail(join("the first edges have no attribute \"", printable(key), '"'));
  }

  if (heading.has_header) records.next();
  std::vector<Link> links;
  while (records.next()) {
    records.expect_at_most(heading.width);
    links.push_back({.from = from.number_in(records, columns.values[0]),
                     .to = to.number_in(records, columns.values[1]),
                     .weight = columns.weights ? weight_in(*columns.weights) : 1.0});
  }
  if (links.empty()) records.fail("there is a header but no edges");
  return links;
}

}  // namespace

bool shows_edges(const Source& source, const Layout& layout) {
  if (layout.holds != Holds::automatic && layout.holds != Holds::bipartite) return false;
  const Preview preview(source, layout);
  if (preview.rows.empty()) return false;
  if (has_dictionaries(preview)) return true;

  const Row& titles = find_ends(preview.rows[0]) ? preview.rows[0] : preview.commented_titles;
  const auto ends = find_ends(titles);
  if (!ends || preview.traits((*ends)[0], 1).has_fractions ||
      !has_ends(choose_columns(source, layout, titles.size(), titles), *ends)) {
    return false;
  }
  source.note(join("the titles ", printable(titles[(*ends)[0]]), " and ",
                   printable(titles[(*ends)[1]]), " mark an edge list; --format csv reads points"));
  return true;
}

Network read_edge_list(const Source& source, const Layout& layout) {
  Names names;
  std::vector<Link> links = read_links(source, layout, names, names);
  return {.vertices = names.count(), .links = std::move(links), .names = std::move(names.list)};
}

SparseTable read_entry_list(const Source& source, const Layout& layout) {
  Names rows;
  Names columns;
  std::vector<Link> links = read_links(source, layout, rows, columns);
  return {rows.count(), columns.count(), std::move(links), std::move(rows.list),
          std::move(columns.list)};
}

}  // namespace examples
