#include "support/read/row_lists.hpp"

#include <string_view>
#include <unordered_map>

#include "support/read/preview.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

class RowFinder {
 public:
  explicit RowFinder(RowNames names) : names_(names) {
    for (int row = 0; row < std::ssize(names.ids); ++row) {
      const auto [entry, is_new] = rows_.try_emplace(names.ids[row], row);
      if (!is_new) entry->second = several;
    }
  }

  [[nodiscard]] bool knows(std::string_view name) const { return find(name) != none; }

  [[nodiscard]] int row_in(const Records& records, std::size_t column) const {
    const int row = find(records.field(column));
    if (row == several) records.refuse(column, "is the id of several rows");
    if (row != none) return row;
    records.refuse(column, rows_.empty() ? join("is not a row number from 0 to ", names_.rows - 1)
                                         : "is the id of no row");
  }

 private:
  static constexpr int none = -1;
  static constexpr int several = -2;

  [[nodiscard]] int find(std::string_view name) const {
    if (rows_.empty()) {
      const auto number = parse<std::size_t>(name);
      return number && *number < names_.rows ? static_cast<int>(*number) : none;
    }
    auto entry = rows_.find(name);
    // Our own output guards a name that looks like a formula.
    if (entry == rows_.end() && name.starts_with('\'')) entry = rows_.find(name.substr(1));
    return entry == rows_.end() ? none : entry->second;
  }

  RowNames names_;
  std::unordered_map<std::string_view, int> rows_;
};

// Moves to the first record, past a header: a line with no number, no id and no gap.
bool start(const Source& source, Records& records, const RowFinder& finder) {
  if (!records.next()) return false;
  for (const std::string_view field : records.fields()) {
    if (is_number(field) || is_missing(field) || finder.knows(field)) return true;
  }
  source.note(join("line ", records.line(), " of ", source.name, " was taken as a header"));
  return records.next();
}

}  // namespace

std::vector<std::array<int, 2>> read_pairs(const Source& source, RowNames names) {
  const RowFinder finder(names);
  Records records(source, {});
  std::vector<std::array<int, 2>> pairs;
  for (bool more = start(source, records, finder); more; more = records.next()) {
    if (records.fields().size() != 2) records.fail("a pair is two rows");
    pairs.push_back({finder.row_in(records, 0), finder.row_in(records, 1)});
  }
  return pairs;
}

std::vector<int> read_known_labels(const Source& source, RowNames names) {
  const RowFinder finder(names);
  Records records(source, {});
  if (!start(source, records, finder)) source.fail("there are no labels");
  const bool by_row =
      records.fields().size() > 1 || (records.ends_in_delimiter() && records.delimiter() != ' ');
  std::vector<int> labels(by_row ? names.rows : 0, -1);
  do {
    records.expect_at_most(by_row ? 2 : 1);
    if (!by_row) {
      labels.push_back(records.label(0));
      continue;
    }
    int& label = labels[finder.row_in(records, 0)];
    if (label >= 0 && label != records.label(1)) records.refuse(0, "already has another label");
    label = records.label(1);
  } while (records.next());
  if (labels.size() != names.rows) {
    source.fail(join("found ", count_of(labels.size(), "label"), " for ",
                     count_of(names.rows, "row"), "; write -1 for each that is unknown"));
  }
  return labels;
}

}  // namespace examples
