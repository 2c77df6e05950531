#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/read/layout.hpp"
#include "support/read/source.hpp"

namespace examples {

enum class Comments : bool {
  spaced,   ///< Lines that start with "# " or "% ", so that "#N/A" and "#tag" remain data.
  percent,  ///< Every line that starts with '%'.
};

/// Walks through delimited text a record at a time, past comments and empty records. Fields lose
/// their quotes (RFC 4180) and the blanks around them. Lines may end in LF, CRLF or CR.
class Records {
 public:
  Records(const Source& source, const Layout& layout, Comments comments = Comments::spaced);

  /// Moves to the next record, ending the life of the last one's fields. False at the end.
  bool next();

  /// The fields up to the last that is not empty.
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }
  /// Empty beyond the last field.
  [[nodiscard]] std::string_view field(std::size_t column) const {
    return column < fields_.size() ? fields_[column] : std::string_view{};
  }
  [[nodiscard]] bool is_number(std::size_t column) const { return parsed(column).has_value(); }

  // These fail with the line, the column and the value.
  [[nodiscard]] double number(std::size_t column) const;
  [[nodiscard]] double weight(std::size_t column) const;
  void expect_at_most(std::size_t columns) const;
  [[noreturn]] void fail(const std::string& problem) const { source_->fail(line_, problem); }

 private:
  [[nodiscard]] std::optional<double> parsed(std::size_t column) const;
  [[nodiscard]] bool at_comment() const;
  void skip_blanks();
  void skip_line();
  void skip_to_record();
  std::string_view take_plain_field();
  std::string_view take_quoted_field();

  const Source* source_;
  std::string_view rest_;
  Comments comments_;
  bool decimal_comma_;
  char delimiter_ = ',';
  std::array<bool, 256> ends_field_{};
  std::size_t line_ = 1;       // Where the current record starts.
  std::size_t rest_line_ = 1;  // Where `rest_` starts.
  std::vector<std::string_view> fields_;
  std::deque<std::string> unquoted_;  // A deque, because `fields_` points into it as it grows.
};

}  // namespace examples
