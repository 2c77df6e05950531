// A Matrix Market file is a banner, comments, a size line, then an entry on each line.

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <memory>

#include "support/read/formats.hpp"
#include "support/read/gather.hpp"
#include "support/read/records.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

constexpr std::size_t largest_size = std::numeric_limits<int>::max();

struct Banner {
  bool coordinate;
  bool pattern;
  bool symmetric;
};

Banner parse_banner(const Source& source) {
  std::istringstream words(lowercase(Lines(source).line()));
  std::string magic;
  words >> magic;
  if (!magic.ends_with("%matrixmarket")) source.fail(1, "expected the banner %%MatrixMarket");

  const auto one_of = [&](std::initializer_list<std::string_view> allowed) {
    std::string word;
    words >> word;
    if (std::ranges::find(allowed, word) != allowed.end()) return word;
    std::string choices;
    for (const auto choice : allowed) choices += join(choices.empty() ? "" : " or ", choice);
    source.fail(1, join("the banner has \"", printable(word), "\" in place of ", choices));
  };
  one_of({"matrix"});
  return {
      .coordinate = one_of({"coordinate", "array"}) == "coordinate",
      .pattern = one_of({"real", "double", "integer", "unsigned-integer", "pattern"}) == "pattern",
      .symmetric = one_of({"general", "symmetric"}) == "symmetric"};
}

std::size_t whole_number(const Records& records, std::size_t column, std::size_t least,
                         std::size_t most) {
  const auto value = parse<std::size_t>(records.field(column));
  if (value && *value >= least && *value <= most) return *value;
  records.fail(join("column ", column + 1, " holds \"", printable(records.field(column)),
                    "\" in place of a whole number from ", least, " to ", most));
}

void expect_fields(const Records& records, std::size_t count) {
  if (records.fields().size() == count) return;
  records.fail(join("expected ", count_of(count, "number"), ", found ", records.fields().size()));
}

template <class Read>
void for_each_entry(Records& records, std::size_t count, std::size_t fields, const Read& read) {
  const std::string promise = "the size line promises " + count_of(count, "entry", "entries");
  for (std::size_t found = 0; found < count; ++found) {
    if (!records.next()) records.fail(join(promise, ", but the file ends after ", found));
    expect_fields(records, fields);
    read();
  }
  if (records.next()) records.fail(promise + ", but the file goes on");
}

OpenDataset read_coordinates(Records& records, Banner banner, bool is_network, std::size_t rows,
                             std::size_t columns) {
  const std::size_t count = whole_number(records, 2, 0, largest_size / 2);
  // Otherwise a slip in a two-line file would take gigabytes.
  constexpr std::size_t most_isolated = 10'000'000;
  constexpr std::size_t most_unused = std::size_t{1} << 26U;  // Hashed features leave many unused.
  if (rows > (2 * count) + most_isolated) {
    records.fail(is_network
                     ? join("over ", count_of(most_isolated, "vertex", "vertices"), " have no edge")
                     : join("over ", count_of(most_isolated, "row"), " have no entry"));
  }
  if (columns > (2 * count) + most_unused) {
    records.fail(join("over ", count_of(most_unused, "column"), " have no entry"));
  }
  std::vector<Link> links;
  for_each_entry(records, count, banner.pattern ? 2 : 3, [&] {
    Link link{.from = static_cast<int>(whole_number(records, 0, 1, rows)) - 1,
              .to = static_cast<int>(whole_number(records, 1, 1, columns)) - 1};
    if (!banner.pattern) link.weight = is_network ? records.weight(2) : records.number(2);
    links.push_back(link);
    if (!is_network && banner.symmetric && link.from != link.to) {
      links.push_back({link.to, link.from, link.weight});
    }
  });
  const auto height = static_cast<int>(rows);
  if (!is_network) return SparseTable{height, static_cast<int>(columns), std::move(links)};
  return Network{.vertices = height, .links = std::move(links), .directed = !banner.symmetric};
}

}  // namespace

OpenDataset open_matrix_market(const Source& source, const Layout& layout) {
  Records records(source, {.delimiter = ' '}, Comments::percent);
  const Banner banner = parse_banner(source);
  if (!records.next()) source.fail("there is no size line");
  expect_fields(records, banner.coordinate ? 3 : 2);
  const std::size_t rows = whole_number(records, 0, 1, largest_size);
  const std::size_t columns = whole_number(records, 1, 1, largest_size);
  if (rows != columns && (banner.symmetric || (banner.coordinate && layout.is_square()))) {
    records.fail(join("this matrix must be square, not ", rows, " x ", columns));
  }
  if (banner.coordinate) {
    if (layout.chooses_columns()) source.fail("columns cannot be chosen from a sparse matrix");
    const bool is_network = layout.holds == Holds::automatic ? rows == columns : layout.is_square();
    return read_coordinates(records, banner, is_network, rows, columns);
  }

  // An array runs down its columns, and a symmetric one holds only the lower triangle.
  const auto values = std::make_shared<std::vector<double>>();
  const std::size_t count = banner.symmetric ? rows * (rows + 1) / 2 : rows * columns;
  for_each_entry(records, count, 1, [&] { values->push_back(records.number(0)); });
  const auto place = [=](std::size_t row, std::size_t column) {
    if (!banner.symmetric) return (column * rows) + row;
    const auto [low, high] = std::minmax(row, column);
    return (low * rows) - (low * (low + 1) / 2) + high;
  };
  return chunks_of<double>(source, layout, rows, columns,
                           [=](std::size_t first, Table<double>& table) {
    for (std::size_t row = 0; row < table.rows; ++row) {
      for (std::size_t i = 0; i < columns; ++i) table(row, i) = (*values)[place(first + row, i)];
    }
  });
}

}  // namespace examples
