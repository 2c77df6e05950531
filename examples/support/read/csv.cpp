#include "support/read/columns.hpp"
#include "support/read/formats.hpp"
#include "support/read/records.hpp"

namespace examples {
namespace {

// One number makes a line data, so that a typing slip in the first row cannot hide that row.
bool has_no_number(const Records& records) {
  for (std::size_t column = 0; column < records.fields().size(); ++column) {
    if (records.is_number(column)) return false;
  }
  return true;
}

}  // namespace

Points<double> read_csv(const Source& source, const Layout& layout) {
  Records records(source, layout);
  if (!records.next()) source.fail("there is no data");
  const std::size_t width = records.fields().size();

  std::vector<std::string> header;
  if (layout.header.value_or(names_a_column(layout) || has_no_number(records))) {
    header.assign(records.fields().begin(), records.fields().end());
    if (header.front().empty() && layout.columns.empty()) {
      records.fail("column 1 has no name, like a row index; pass --columns 2- or --columns 1-");
    }
    if (!records.next()) records.fail("there is a header but no data");
  }
  const Columns columns = choose_columns(source, layout, width, header);

  Points<double> points;
  points.table.columns = columns.values.size();
  if (!header.empty()) {
    for (const std::size_t column : columns.values) points.names.push_back(header[column]);
  }
  for (bool more = true; more; more = records.next()) {
    records.expect_at_most(width);
    for (const std::size_t column : columns.values) {
      points.table.values.push_back(records.number(column));
    }
    if (columns.weights) points.weights.push_back(records.weight(*columns.weights));
    ++points.table.rows;
  }
  return points;
}

}  // namespace examples
