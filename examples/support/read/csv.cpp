#include <algorithm>
#include <memory>

#include "support/read/formats.hpp"
#include "support/read/heading.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

// Whether each value is one more than the one before it.
bool counts_up(const Table<double>& table, std::size_t first, std::size_t step, std::size_t count) {
  for (std::size_t i = 1; i < count; ++i) {
    if (table.values[first + (i * step)] != table.values[first] + static_cast<double>(i)) {
      return false;
    }
  }
  return true;
}

// The only header that can reach a square matrix is pandas' 0, 1, 2, which makes a row too many.
void drop_numbered_header(Table<double>& table) {
  if (table.rows != table.columns + 1 || table(0, 0) != 0) return;
  if (!counts_up(table, 0, 1, table.columns)) return;
  table.values.erase(table.values.begin(),
                     table.values.begin() + static_cast<std::ptrdiff_t>(table.columns));
  --table.rows;
}

class CsvReader {
 public:
  CsvReader(const Source& source, const Layout& layout, const Preview& preview)
      : source_(source),
        layout_(layout),
        heading_(find_heading(source, layout, preview)),
        bytes_per_row_(preview.bytes_per_row),
        records_(source, layout),
        line_(heading_.width) {
    if (heading_.has_header) records_.next();
  }

  [[nodiscard]] std::size_t columns() const { return heading_.columns.values.size(); }

  Points<double> read(std::size_t most) {
    Points<double> points{.table = {.columns = columns()}};
    Table<double>& table = points.table;
    if (!heading_.titles.empty()) {
      for (const std::size_t i : heading_.columns.values)
        points.names.push_back(heading_.titles[i]);
    }
    // A little more than seems to be left, and never more than the bytes left could spell.
    const auto left = static_cast<std::size_t>(source_.size() - records_.offset());
    const auto likely = static_cast<std::size_t>(1.1 * static_cast<double>(left) / bytes_per_row_);
    table.values.reserve(std::min(std::min(most, likely) * columns(), left));

    const bool is_first = rows_ == 0;
    for (; table.rows < most && add_row(points); ++rows_) ++table.rows;
    points.share_read =
        static_cast<double>(records_.offset()) / static_cast<double>(source_.size());
    if (is_first && layout_.holds_points() && layout_.columns.empty()) refuse_row_numbers(table);
    if (layout_.is_square() && !heading_.has_header && !layout_.header &&
        !layout_.chooses_columns()) {
      drop_numbered_header(table);
    }
    return points;
  }

 private:
  bool add_row(Points<double>& points) {
    const auto& [values, weights, id, known] = heading_.columns;
    if (!weights && !id && !known && records_.take_numbers(line_)) {
      for (const std::size_t column : values) points.table.values.push_back(line_[column]);
      return true;
    }
    const bool found = records_.next();
    for (const Skipped& line : records_.skipped()) refuse_lost_row(line, found);
    if (!found && layout_.id.empty() && !points.ids.empty() &&
        lowercase(points.ids.back()) == "total") {
      records_.fail("the last row seems to be a total; remove it, or pass --id if it is a point");
    }
    if (!found) return false;

    records_.expect_at_most(heading_.width);
    for (const std::size_t column : values) points.table.values.push_back(records_.number(column));
    if (weights) points.weights.push_back(records_.weight(*weights));
    if (id) points.ids.emplace_back(records_.field(*id));
    if (known) points.known.push_back(records_.label(*known));
    return true;
  }

  // Labels go by position, so a row passed over in error would shift all that follow.
  void refuse_lost_row(const Skipped& line, bool rows_follow) const {
    if (line.kind == Skipped::Kind::comment) {
      if (layout_.comments || !reads_as_row(line.text)) return;
      source_.fail(line.line,
                   "this line may be a comment or a row; pass --comments or --no-comments");
    }
    if (line.kind == Skipped::Kind::blank && (heading_.width > 1 || rows_ == 0)) return;
    if (rows_follow) {
      source_.fail(line.line,
                   join("this row has no values; fill it in or remove it",
                        rows_ == 0 ? ", or pass --skip-lines if it follows a title" : ""));
    }
    if (line.kind == Skipped::Kind::delimiters) {
      source_.note("the last rows have no values, and get no labels");
    }
  }

  [[nodiscard]] bool reads_as_row(const std::string& text) const {
    const Row fields = split_fields(text, records_.delimiter());
    return fields.size() <= heading_.width &&
           std::ranges::all_of(heading_.columns.values, [&](std::size_t column) {
      return is_number(field_of(fields, column));
    });
  }

  void refuse_row_numbers(const Table<double>& table) const {
    constexpr std::size_t beyond_chance = 10;
    if (table.rows < beyond_chance || table.columns == 1) return;
    for (std::size_t i = 0; i < table.columns; ++i) {
      if (!counts_up(table, i, table.columns, table.rows)) continue;
      const std::size_t column = heading_.columns.values[i] + 1;
      source_.fail(join("column ", column, " counts up by one, like row numbers; pass --id ",
                        column,
                        " if it names the rows, or choose it with --columns to cluster it"));
    }
  }

  const Source& source_;
  Layout layout_;
  Heading heading_;
  double bytes_per_row_;
  Records records_;
  std::vector<double> line_;
  std::size_t rows_ = 0;
};

}  // namespace

Chunks<double> open_csv(const Source& source, const Layout& layout) {
  const auto reader = std::make_shared<CsvReader>(source, layout, Preview(source, layout));
  return {reader->columns(), [reader](std::size_t most) { return reader->read(most); }};
}

}  // namespace examples
