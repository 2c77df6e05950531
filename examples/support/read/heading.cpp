#include "support/read/heading.hpp"

#include <algorithm>
#include <set>

#include "support/read/titles.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

bool could_name_rows(const Traits& traits) {
  return traits.values > 0 && traits.distinct && !traits.has_fractions;
}

// The columns of the first line's numbers, if these are 0, 1, 2 and so on, as pandas titles them.
std::vector<std::size_t> numbered_columns(const Row& first) {
  std::vector<std::size_t> numbered;
  for (std::size_t column = 0; column < first.size(); ++column) {
    if (!is_number(first[column])) continue;
    if (first[column] != std::to_string(numbered.size())) return {};
    numbered.push_back(column);
  }
  return numbered;
}

bool numbers_are_titles(const Source& source, const Preview& preview,
                        const std::vector<std::size_t>& numbered) {
  constexpr std::size_t beyond_chance = 4;
  const Row& first = preview.rows.front();
  if (numbered.size() >= beyond_chance) return true;
  if (preview.rows.size() == 1 || (numbered.size() == 1 && first.size() > 1)) return false;

  // pandas writes every value of a column of floats with a point, and none of a column of integers.
  bool floats = false;
  bool mixed = false;
  for (const std::size_t column : numbered) {
    const Traits below = preview.traits(column, 1);
    if (below.whole < below.numbers) (below.whole == 0 ? floats : mixed) = true;
  }
  if (floats && numbered.size() > 1) return true;
  if (mixed) return false;
  source.fail(preview.first_line,
              "this line may be a point, or the header that pandas writes; pass --no-header or "
              "--header, or --format edges for an edge list");
}

bool starts_with_header(const Source& source, const Layout& layout, const Preview& preview) {
  const Row& first = preview.rows.front();
  if (names_a_column(layout) && preview.commented_titles.empty()) return true;
  // One number makes a line data, so that a typing slip in the first row cannot hide that row.
  if (std::ranges::none_of(first, is_number)) return !std::ranges::all_of(first, is_missing);
  if (is_id_title(first.front())) return true;

  const std::vector<std::size_t> numbered = numbered_columns(first);
  if (first.front().empty()) {
    const Traits index = preview.traits(0, 1);
    if (index.values > 0) {
      return could_name_rows(index) &&
             (!numbered.empty() || !layout.holds_points() || index.numbers == 0 ||
              (index.counts_up && index.values > 1));
    }
  }
  // Distances may well start with 0, 1, 2. The count of rows settles that, once they are read.
  if (numbered.empty() || (layout.is_square() && numbered.size() == first.size())) return false;
  if (!numbers_are_titles(source, preview, numbered)) return false;
  source.note(join("line ", preview.first_line, " numbers the columns, so it was taken as a ",
                   "header; --no-header makes it a point"));
  return true;
}

// R's write.table leaves the title of the row names out.
bool lacks_first_title(const Preview& preview) {
  return preview.rows.size() > 1 && preview.rows[1].size() == preview.rows[0].size() + 1 &&
         !preview.first_ends_in_delimiter && could_name_rows(preview.traits(0, 1));
}

bool holds_ids(const Heading& heading, const Preview& preview, std::size_t column) {
  const std::string& title = heading.titles[column];
  if (title.empty()) return column == 0;
  if (column > 0 && !is_id_title(title) && !is_row_title(title)) return false;
  const Traits traits = preview.traits(column, heading.has_header ? 1 : 0);
  if (is_id_title(title)) return !traits.has_fractions;
  if (is_row_title(title) && traits.values > 1 && (traits.counts_up || traits.numbers == 0)) {
    return true;
  }
  const bool before_numbered = field_of(heading.titles, 1) == "0" && could_name_rows(traits);
  return column == 0 && (traits.holds_names() || before_numbered);
}

void leave_out_ids(const Source& source, const Layout& layout, const Preview& preview,
                   Heading& heading) {
  Columns& columns = heading.columns;
  std::vector<std::size_t> features;
  for (const std::size_t column : columns.values) {
    const std::string& title = heading.titles[column];
    if (title.empty() && preview.traits(column, 1).values == 0)
      continue;  // A spreadsheet's margin.
    // The other titles of a matrix are names of things, which may be any word.
    if ((column > 0 && !layout.holds_points()) || !holds_ids(heading, preview, column)) {
      features.push_back(column);
      continue;
    }
    if (column == 1 && columns.id == 0 && heading.width <= 3 && !preview.traits(0, 1).distinct) {
      source.fail(
          "two columns of ids that repeat suggest an edge list; pass --format edges or --columns");
    }
    if (!columns.id) columns.id = column;
    source.note(join("column ", column + 1, title.empty() ? "" : " (" + printable(title) + ')',
                     " holds ids, so it was not clustered; see --columns and --id"));
  }
  if (features.empty())
    source.fail("every column holds ids; see --skip-lines for a title, --columns and --format");
  columns.values = features;
}

// "1,5" is two whole numbers or one and a half. Decimals betray themselves: by a zero in front, or
// by ending in every digit but a needless zero.
bool may_be_decimals(const Preview& preview) {
  constexpr std::size_t enough_rows = 30;
  bool padded = false;
  bool needless_zero = false;
  std::set<char> last_digits;
  for (const Row& row : preview.rows) {
    const std::string_view tail = field_of(row, 1);
    const std::string_view digits = tail.substr(0, tail.find_first_not_of("0123456789"));
    if (row.size() > 2 || !is_whole(row[0]) || !is_number(join(row[0], '.', tail))) return false;
    if (digits.empty()) continue;
    padded = padded || row[0] == "-0" || (digits.size() > 1 && digits.front() == '0');
    needless_zero = needless_zero || (digits.size() > 1 && digits.back() == '0');
    if (digits.back() != '0') last_digits.insert(digits.back());
  }
  return padded ||
         (!needless_zero && last_digits.size() == 9 && preview.rows.size() >= enough_rows);
}

}  // namespace

Heading find_heading(const Source& source, const Layout& layout, const Preview& preview) {
  if (preview.rows.empty()) source.fail("there is no data");
  Heading heading{
      .has_header = layout.header ? *layout.header : starts_with_header(source, layout, preview),
      .width = preview.rows.front().size(),
      .titles = preview.commented_titles};
  if (heading.has_header) {
    heading.titles = preview.rows.front();
    if (lacks_first_title(preview)) heading.titles.emplace(heading.titles.begin());
    heading.width = heading.titles.size();
    if (preview.rows.size() == 1) source.fail(preview.first_line, "there is a header but no data");
  }
  if (heading.titles.empty() && preview.delimiter == ',' && !layout.delimiter &&
      may_be_decimals(preview)) {
    source.fail(preview.first_line,
                "this may be one column with decimal commas, or two of whole numbers; pass "
                "--decimal-comma or --delimiter ,");
  }
  heading.columns = choose_columns(source, layout, heading.width, heading.titles);
  if (layout.columns.empty() && !heading.titles.empty()) {
    leave_out_ids(source, layout, preview, heading);
  }
  return heading;
}

}  // namespace examples
