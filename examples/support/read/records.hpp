#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/read/fields.hpp"
#include "support/read/layout.hpp"
#include "support/read/lines.hpp"
#include "support/read/source.hpp"

namespace examples {

enum class Comments : std::uint8_t {
  none,
  spaced,   ///< Lines that start with "# ", "% " or "//", so that "#N/A" and "#tag" remain data.
  percent,  ///< Every line that starts with '%'.
};

/// A line that is no record. Whether it might be a row all the same is for a table to judge.
struct Skipped {
  enum class Kind : std::uint8_t { blank, delimiters, comment };
  Kind kind;
  std::size_t line;
  std::string text{};  ///< Of a comment, with its mark.
};

/// Walks through delimited text a record at a time, holding only a window of it.
class Records {
 public:
  Records(const Source& source, const Layout& layout, Comments comments = Comments::spaced);

  /// Moves to the next record, ending the life of the last one's fields. False at the end.
  bool next();
  /// The lines that the last `next` passed over.
  [[nodiscard]] std::span<const Skipped> skipped() const { return skipped_; }
  /// A shortcut for the usual line: passes it if it is exactly these many plain, finite numbers.
  bool take_numbers(std::span<double> numbers);

  /// The fields up to the last that is not empty.
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_.filled(); }
  /// Empty beyond the last field.
  [[nodiscard]] std::string_view field(std::size_t column) const {
    return column < fields().size() ? fields()[column] : std::string_view{};
  }
  [[nodiscard]] bool ends_in_delimiter() const { return fields_.count() > fields().size(); }
  [[nodiscard]] char delimiter() const { return fields_.delimiter(); }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::uint64_t offset() const { return lines_.offset(); }

  // These fail with the line, the column and the value.
  [[nodiscard]] double number(std::size_t column) const;
  [[nodiscard]] double weight(std::size_t column) const;
  /// A whole number from 0, or -1 for an unknown label: -1, NA, nan or nothing.
  [[nodiscard]] int label(std::size_t column) const;
  void expect_at_most(std::size_t columns) const;
  [[noreturn]] void fail(const std::string& problem) const { source_->fail(line_, problem); }
  [[noreturn]] void refuse(std::size_t column, std::string_view reason) const;

 private:
  [[nodiscard]] bool is_comment(std::string_view line) const;
  char find_delimiter(const Layout& layout);
  bool split_record();

  const Source* source_;
  Lines lines_;
  Comments comments_;
  bool decimal_comma_;
  Fields fields_;
  std::size_t line_ = 1;  // Where the current record starts.
  std::vector<Skipped> skipped_;
};

std::optional<double> parse_number(std::string_view text, bool decimal_comma);

/// Whether `text` is empty, or one of the ways in which programs write a missing value.
bool is_missing(std::string_view text);

}  // namespace examples
