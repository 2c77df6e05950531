#include "support/read/records.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/read/columns.hpp"
#include "support/text.hpp"

namespace examples {

std::optional<double> parse_number(std::string_view text, bool decimal_comma) {
  if (!decimal_comma) return parse<double>(text);
  if (text.contains('.')) return std::nullopt;  // It would mark thousands.
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  return parse<double>(pointed);
}

bool is_missing(std::string_view text) {
  constexpr std::array marks{"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-"};
  return std::ranges::find(marks, lowercase(text)) != marks.end();
}

Records::Records(const Source& source, const Layout& layout, Comments comments)
    : source_(&source),
      lines_(source),
      comments_(layout.comments.value_or(true) ? comments : Comments::none),
      decimal_comma_(layout.decimal_comma),
      fields_(find_delimiter(layout)) {}

// Also passes the lines that the layout skips, and Excel's "sep=;".
char Records::find_delimiter(const Layout& layout) {
  while (lines_.number() <= layout.skip_lines && !lines_.rest().empty()) {
    lines_.pass(lines_.line().size());
  }
  std::string first = lowercase(lines_.line().substr(0, 8));
  std::erase(first, '"');
  if (first.size() == 5 && first.starts_with("sep=")) {
    lines_.pass(lines_.line().size());
    return layout.delimiter.value_or(first.back());
  }
  if (layout.delimiter) return *layout.delimiter;

  Lines ahead(*source_);
  while (!ahead.rest().empty() && (ahead.number() < lines_.number() ||
                                   trimmed(ahead.line()).empty() || is_comment(ahead.line()))) {
    ahead.pass(ahead.line().size());
  }
  return guess_delimiter(ahead.rest(), decimal_comma_);
}

bool Records::next() {
  skipped_.clear();
  while (!lines_.rest().empty()) {
    const std::size_t line = lines_.number();
    if (is_comment(lines_.rest())) {
      skipped_.push_back({Skipped::Kind::comment, line, std::string(lines_.line())});
      lines_.pass(skipped_.back().text.size());
    } else if (split_record()) {
      return true;
    }
  }
  return false;
}

// False if the record has no value.
bool Records::split_record() {
  using Fault = Fields::Fault;
  constexpr std::size_t longest_quote = std::size_t{1} << 24U;
  const std::size_t line = lines_.number();
  Fault fault = fields_.split(lines_.rest());
  while (fault == Fault::open_quote && lines_.rest().size() < longest_quote && lines_.widen()) {
    fault = fields_.split(lines_.rest());
  }
  if (fault == Fault::open_quote) source_->fail(line, "a quote is never closed");
  if (fault == Fault::text_after_quote) {
    source_->fail(line, join("column ", fields_.count(), " goes on after its closing quote"));
  }
  if (fields().empty()) {
    const bool blank = fields_.count() == 1 && trimmed(lines_.line()).empty();
    skipped_.push_back({blank ? Skipped::Kind::blank : Skipped::Kind::delimiters, line});
  } else {
    line_ = line;
  }
  lines_.pass(fields_.length(), fields_.line_ends());
  return !fields().empty();
}

bool Records::take_numbers(std::span<double> numbers) {
  const std::string_view text = lines_.rest();
  if (decimal_comma_ || text.empty()) return false;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const char* place = begin;
  for (double& number : numbers) {
    if (place != begin && *place != delimiter()) return false;
    place = parse_prefix(place == begin ? place : place + 1, end, number);
    if (place == nullptr || place == end || !std::isfinite(number)) return false;
  }
  if (!is_line_end(*place)) return false;
  lines_.pass(static_cast<std::size_t>(place - begin));
  return true;
}

double Records::number(std::size_t column) const {
  const std::string_view text = field(column);
  const std::optional<double> value = parse_number(text, decimal_comma_);
  if (value && std::isfinite(*value)) return *value;

  if (text.empty()) fail(join("column ", column + 1, " has no value"));
  if (value) refuse(column, "is not finite");
  if (is_missing(text)) refuse(column, "marks a missing value");
  if (parse_number(text, true)) {
    refuse(column, "is not a number; if its comma is the decimal mark, pass --decimal-comma");
  }
  refuse(column, "is not a number; see --columns, --id, --header, --skip-lines and --format");
}

double Records::weight(std::size_t column) const {
  const double value = number(column);
  if (value < 0) fail(join("the weight ", value, " in column ", column + 1, " is negative"));
  return value;
}

int Records::label(std::size_t column) const {
  if (is_missing(field(column))) return -1;
  const auto value = parse_number(field(column), decimal_comma_);
  const auto label = value ? as_label(*value) : std::nullopt;
  if (!label) refuse(column, not_a_label);
  return *label;
}

void Records::expect_at_most(std::size_t columns) const {
  if (fields().size() <= columns) return;
  fail(join("found ", count_of(fields().size(), "column"), " where earlier lines have ", columns,
            "; see --delimiter and --skip-lines"));
}

void Records::refuse(std::size_t column, std::string_view reason) const {
  fail(join("column ", column + 1, " holds \"", printable(field(column)), "\", which ", reason));
}

bool Records::is_comment(std::string_view line) const {
  if (comments_ != Comments::spaced) return comments_ == Comments::percent && line.starts_with('%');
  if (!line.starts_with('#') && !line.starts_with('%')) return line.starts_with("//");
  return line.size() == 1 || line[1] == ' ' || line[1] == line[0] || is_line_end(line[1]);
}

}  // namespace examples
