#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/read/source.hpp"

namespace examples {

inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// A window of whole lines that moves through a text of any size. Lines end in LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(const Source& source);
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;

  /// The text from the current place to the end of the window. Empty only at the end of the text.
  [[nodiscard]] std::string_view rest() {
    if (rest_.empty()) widen();
    return rest_;
  }
  /// The current line, without its ending.
  [[nodiscard]] std::string_view line();
  /// Moves past `length` bytes, which hold `lines` line ends, and the line end that follows them.
  void pass(std::size_t length, std::size_t lines = 0);
  /// Makes `rest` longer, ending the life of earlier views. False at the end of the text.
  bool widen();

  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::uint64_t offset() const { return window_end_ - rest_.size(); }

 private:
  const Source* source_;
  std::string buffer_;
  std::string_view rest_;
  std::uint64_t window_end_ = 0;
  std::size_t number_ = 1;
};

}  // namespace examples
