#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

namespace examples {

inline std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

/// The number that is the whole of `text`, whatever the locale.
template <class Number>
std::optional<Number> parse(std::string_view text) {
  text = without_plus(text);
  Number value{};
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

/// Not every standard library has std::from_chars for floating point.
template <>
std::optional<double> parse<double>(std::string_view text);

/// Reads the number that starts at `begin`. Returns its end, or nullptr if there is none.
const char* parse_prefix(const char* begin, const char* end, double& value);

/// The parts, streamed one after another.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// "1 point", "12,000 points".
std::string count_of(std::size_t count, std::string_view singular, std::string_view plural = {});

/// `value` to that many significant digits.
std::string rounded(double value, int digits = 3);

std::string lowercase(std::string_view text);

/// A user's text made fit for a terminal or XML: valid UTF-8, no control codes, cut to `limit`.
std::string printable(std::string_view text, std::size_t limit = 40);

/// `text` as one CSV field, quoted if it must be. Text that a spreadsheet would run as a formula
/// gets an apostrophe in front; a plain number does not.
std::string csv_field(std::string_view text);

}  // namespace examples
