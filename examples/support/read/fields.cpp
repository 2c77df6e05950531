#include "support/read/fields.hpp"

#include <algorithm>

#include "support/read/lines.hpp"

namespace examples {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

// The rest of the line, if it is a dictionary.
std::string_view dictionary_at(std::string_view text) {
  if (!text.starts_with('{')) return {};
  const std::string_view line = trimmed({text.begin(), std::ranges::find_if(text, is_line_end)});
  return is_dictionary(line) ? line : std::string_view{};
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Tabs and semicolons outrank commas, which may then be decimal marks or parts of names.
char guess_delimiter(std::string_view text, bool decimal_comma) {
  std::string outside_quotes;
  for (bool quoted = false; !text.empty(); text.remove_prefix(1)) {
    if (text.front() == '"') quoted = !quoted;
    if (quoted) continue;
    if (is_line_end(text.front()) || !dictionary_at(text).empty()) break;
    outside_quotes += text.front();
  }
  for (const char delimiter : std::string_view(decimal_comma ? "\t;|" : "\t;,|")) {
    if (outside_quotes.contains(delimiter)) return delimiter;
  }
  return ' ';
}

Row split_fields(std::string_view line, char delimiter) {
  Fields fields(delimiter);
  if (fields.split(line) != Fields::Fault::none) return {};
  return {fields.filled().begin(), fields.filled().end()};
}

Fields::Fields(char delimiter) : delimiter_(delimiter) {
  for (const unsigned char c : {delimiter_, '\r', '\n'}) ends_field_[c] = true;
  if (delimiter_ == ' ') ends_field_['\t'] = true;
}

Fields::Fault Fields::split(std::string_view text) {
  all_.clear();
  if (!unquoted_.empty()) unquoted_.clear();
  filled_ = line_ends_ = 0;
  for (std::string_view rest = text;; rest.remove_prefix(1)) {
    while (rest.starts_with(' ') || (rest.starts_with('\t') && delimiter_ != '\t')) {
      rest.remove_prefix(1);
    }
    if (rest.starts_with('"')) {
      if (const Fault fault = take_quoted(rest); fault != Fault::none) return fault;
    } else if (const std::string_view dictionary = dictionary_at(rest); !dictionary.empty()) {
      rest.remove_prefix(all_.emplace_back(dictionary).size());
      take_plain(rest);
    } else {
      all_.push_back(take_plain(rest));
    }
    if (!all_.back().empty()) filled_ = all_.size();
    length_ = text.size() - rest.size();
    if (rest.empty() || is_line_end(rest.front())) return Fault::none;
  }
}

std::string_view Fields::take_plain(std::string_view& rest) const {
  const std::string_view text(
      rest.begin(), std::ranges::find_if(rest, [&](unsigned char c) { return ends_field_[c]; }));
  rest.remove_prefix(text.size());
  return trimmed(text);
}

Fields::Fault Fields::take_quoted(std::string_view& rest) {
  std::string& text = unquoted_.emplace_back();
  while (true) {
    const std::size_t close = rest.find('"', 1);
    if (close == std::string_view::npos) return Fault::open_quote;
    text += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (!rest.starts_with('"')) break;
    text += '"';
  }
  line_ends_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
  all_.emplace_back(text);
  return take_plain(rest).empty() ? Fault::none : Fault::text_after_quote;
}

}  // namespace examples
