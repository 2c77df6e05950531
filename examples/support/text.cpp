#include "support/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <iomanip>

namespace examples {
namespace {

// The bytes in the printable UTF-8 character that starts `text`, or 0 if none does.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;

  unsigned code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (std::countl_one(static_cast<unsigned char>(byte)) != 1) return 0;
    code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array least{0xA0U, 0x800U, 0x10000U};
  const bool reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
  return code >= least.at(length - 2) && code <= 0x10FFFF && !reserved ? length : 0;
}

}  // namespace

const char* parse_prefix(const char* begin, const char* end, double& value) {
  const auto [stop, error] = fast_float::from_chars(begin, end, value);
  return error == std::errc{} ? stop : nullptr;
}

template <>
std::optional<double> parse<double>(std::string_view text) {
  text = without_plus(text);
  double value = 0;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  if (text.empty() || parse_prefix(begin, end, value) != end) return std::nullopt;
  return value;
}

std::string count_of(std::size_t count, std::string_view singular, std::string_view plural) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  if (count == 1) return join(digits, ' ', singular);
  return plural.empty() ? join(digits, ' ', singular, 's') : join(digits, ' ', plural);
}

std::string rounded(double value, int digits) {
  std::array<char, 32> text{};
  char* const begin = text.data();
  const auto format = std::chars_format::general;
  return {begin, std::to_chars(begin, begin + text.size(), value, format, digits).ptr};
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

std::string printable(std::string_view text, std::size_t limit) {
  std::string shown;
  for (std::size_t count = 0; !text.empty() && count < limit; ++count) {
    const std::size_t length = printable_length(text);
    shown += length > 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? shown : shown + "...";
}

std::string csv_field(std::string_view text) {
  if (text.substr(0, 1).find_first_of("=+-@\t\r") == 0) {
    const auto number = parse<double>(text);
    if (!number || !std::isfinite(*number)) return csv_field(join('\'', text));
  }
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
  return join(std::quoted(text, '"', '"'));
}

}  // namespace examples
