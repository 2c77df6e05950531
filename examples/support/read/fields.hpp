#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace examples {

/// A tab, semicolon, comma or bar if the first line of `text` has one, else a space.
char guess_delimiter(std::string_view text, bool decimal_comma);

/// Splits a record into fields, which lose their quotes (RFC 4180) and the blanks around them.
/// A Python dictionary that ends the line, as NetworkX writes it, is one field.
class Fields {
 public:
  enum class Fault : unsigned char { none, open_quote, text_after_quote };

  /// A space stands for any run of blanks.
  explicit Fields(char delimiter);

  /// Takes the record at the start of `text`, which must outlive the fields.
  Fault split(std::string_view text);

  /// The fields up to the last that is not empty.
  [[nodiscard]] std::span<const std::string_view> filled() const { return {all_.data(), filled_}; }
  [[nodiscard]] std::size_t count() const { return all_.size(); }
  /// The bytes of the record, and the line ends between its quotes.
  [[nodiscard]] std::size_t length() const { return length_; }
  [[nodiscard]] std::size_t line_ends() const { return line_ends_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }

 private:
  std::string_view take_plain(std::string_view& rest) const;
  Fault take_quoted(std::string_view& rest);

  char delimiter_;
  std::array<bool, 256> ends_field_{};
  std::vector<std::string_view> all_;
  std::deque<std::string> unquoted_;  // A deque, because `all_` points into it as it grows.
  std::size_t filled_ = 0;
  std::size_t length_ = 0;
  std::size_t line_ends_ = 0;
};

using Row = std::vector<std::string>;

/// The fields of one line, or none if its quotes are broken.
Row split_fields(std::string_view line, char delimiter);

inline bool is_dictionary(std::string_view text) {
  return (text == "{}" || text.starts_with("{'")) && text.ends_with('}');
}

/// `text` without the blanks around it.
std::string_view trimmed(std::string_view text);

}  // namespace examples
