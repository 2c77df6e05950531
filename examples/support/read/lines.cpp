#include "support/read/lines.hpp"

#include <algorithm>

namespace examples {

Lines::Lines(const Source& source) : source_(&source) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (rest().starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

std::string_view Lines::line() {
  const std::string_view text = rest();
  return {text.begin(), std::ranges::find_if(text, is_line_end)};
}

void Lines::pass(std::size_t length, std::size_t lines) {
  rest_.remove_prefix(length);
  // Python's csv module on Windows doubles the CR, unless it is told not to.
  if (rest_.starts_with("\r\r\n")) rest_.remove_prefix(1);
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  number_ += lines + 1;
}

bool Lines::widen() {
  if (window_end_ == source_->size()) return false;
  constexpr std::size_t block = std::size_t{1} << 16U;  // It stays in the cache while it is parsed.
  const std::uint64_t from = offset();
  const std::size_t held = rest_.size();
  for (std::size_t length = block + (2 * held); rest_.size() <= held; length *= 2) {
    rest_ = source_->slice(from, length, buffer_);
    if (rest_.contains('\0')) {
      source_->fail("this is not UTF-8 text; unpack it, or save it as \"CSV UTF-8\"");
    }
    if (from + rest_.size() == source_->size()) break;
    // The last line may be cut short, and so may the ending before it.
    rest_ = rest_.substr(0, rest_.find_last_not_of("\r\n") + 1);
    rest_ = rest_.substr(0, rest_.find_last_of("\r\n") + 1);
  }
  window_end_ = from + rest_.size();
  return true;
}

}  // namespace examples
