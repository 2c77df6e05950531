#include "support/read/records.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace examples {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// Tabs and semicolons outrank commas, which may then be decimal marks or parts of names.
char guess_delimiter(std::string_view text, bool decimal_comma) {
  std::string outside_quotes;
  bool quoted = false;
  for (const char c : text) {
    if (c == '"') quoted = !quoted;
    if (!quoted && is_line_end(c)) break;
    if (!quoted) outside_quotes += c;
  }
  for (const char delimiter : std::string_view(decimal_comma ? "\t;|" : "\t;,|")) {
    if (outside_quotes.find(delimiter) != std::string_view::npos) return delimiter;
  }
  return ' ';
}

std::optional<double> parse_with_comma(std::string_view text) {
  if (text.find('.') != std::string_view::npos) return std::nullopt;  // It would mark thousands.
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  return parse<double>(pointed);
}

}  // namespace

Records::Records(const Source& source, const Layout& layout, Comments comments)
    : source_(&source),
      rest_(source.bytes),
      comments_(comments),
      decimal_comma_(layout.decimal_comma) {
  if (rest_.find('\0') != std::string_view::npos) {
    source.fail("this is not UTF-8 text; unpack it, or save it as \"CSV UTF-8\"");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
  while (rest_line_ <= layout.skip_lines && !rest_.empty()) skip_line();
  skip_to_record();
  delimiter_ = layout.delimiter.value_or(guess_delimiter(rest_, decimal_comma_));
  for (const unsigned char c : {delimiter_, '\r', '\n'}) ends_field_[c] = true;
  if (delimiter_ == ' ') ends_field_['\t'] = true;
}

bool Records::next() {
  fields_.clear();
  unquoted_.clear();
  while (fields_.empty()) {
    skip_to_record();
    if (rest_.empty()) return false;
    line_ = rest_line_;
    while (true) {
      skip_blanks();
      fields_.push_back(rest_.starts_with('"') ? take_quoted_field() : take_plain_field());
      if (rest_.empty() || is_line_end(rest_.front())) break;
      rest_.remove_prefix(1);
    }
    skip_line();
    while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  }
  return true;
}

double Records::number(std::size_t column) const {
  const std::optional<double> value = parsed(column);
  if (value && std::isfinite(*value)) return *value;

  const std::string_view text = field(column);
  if (text.empty()) fail(join("column ", column + 1, " has no value"));
  const std::string found = join("column ", column + 1, " holds \"", printable(text), "\", ");
  if (value) fail(found + "which is not finite");
  if (parse_with_comma(text)) {
    fail(found + "which is not a number; if its comma is the decimal mark, pass --decimal-comma");
  }
  fail(found + "which is not a number; see --columns, --header and --skip-lines");
}

double Records::weight(std::size_t column) const {
  const double value = number(column);
  if (value < 0) fail(join("the weight ", value, " in column ", column + 1, " is negative"));
  return value;
}

void Records::expect_at_most(std::size_t columns) const {
  if (fields_.size() <= columns) return;
  fail(join("found ", count_of(fields_.size(), "column"), " where earlier lines have ", columns,
            "; see --delimiter and --skip-lines"));
}

std::optional<double> Records::parsed(std::size_t column) const {
  return decimal_comma_ ? parse_with_comma(field(column)) : parse<double>(field(column));
}

bool Records::at_comment() const {
  if (comments_ == Comments::percent) return rest_.starts_with('%');
  if (!rest_.starts_with('#') && !rest_.starts_with('%')) return false;
  return rest_.size() == 1 || rest_[1] == ' ' || rest_[1] == rest_[0] || is_line_end(rest_[1]);
}

void Records::skip_blanks() {
  while (rest_.starts_with(' ') || (rest_.starts_with('\t') && delimiter_ != '\t')) {
    rest_.remove_prefix(1);
  }
}

void Records::skip_line() {
  while (!rest_.empty() && !is_line_end(rest_.front())) rest_.remove_prefix(1);
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  ++rest_line_;
}

void Records::skip_to_record() {
  while (!rest_.empty()) {
    const auto first = std::ranges::find_if_not(rest_, is_blank);
    if (first != rest_.end() && !is_line_end(*first) && !at_comment()) return;
    skip_line();
  }
}

std::string_view Records::take_plain_field() {
  const auto length =
      std::ranges::find_if(rest_, [&](unsigned char c) { return ends_field_[c]; }) - rest_.begin();
  std::string_view text = rest_.substr(0, static_cast<std::size_t>(length));
  rest_.remove_prefix(text.size());
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view Records::take_quoted_field() {
  std::string& text = unquoted_.emplace_back();
  while (true) {
    const std::size_t close = rest_.find('"', 1);
    if (close == std::string_view::npos) fail("a quote is never closed");
    text += rest_.substr(1, close - 1);
    rest_.remove_prefix(close + 1);
    if (!rest_.starts_with('"')) break;
    text += '"';
  }
  rest_line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
  if (!take_plain_field().empty()) {
    fail(join("column ", fields_.size() + 1, " goes on after its closing quote"));
  }
  return text;
}

}  // namespace examples
