#include "support/read/preview.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <set>

#include "support/text.hpp"

namespace examples {
namespace {

// In UTF-8, signs such as the minus, the euro and the pound start with C2 or E2.
bool starts_with_letter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  return std::isalpha(lead) != 0 || (lead > 0xC2 && lead != 0xE2);
}

std::optional<double> either_number(std::string_view text) {
  const auto pointed = parse_number(text, false);
  return pointed ? pointed : parse_number(text, true);
}

Row titles_in_comment(const Records& records) {
  const auto skipped = records.skipped();
  const auto comment = std::find_if(skipped.rbegin(), skipped.rend(), [](const Skipped& line) {
    return line.text.find_first_not_of("#%/ \t") != std::string::npos;
  });
  if (comment == skipped.rend()) return {};
  const std::string text = comment->text.substr(comment->text.find_first_not_of("#%/ \t"));
  // Such titles are typed by hand, and often parted otherwise than the rows.
  for (const char delimiter : {records.delimiter(), ' '}) {
    const Row titles = split_fields(text, delimiter);
    if (titles.size() == records.fields().size() && std::ranges::none_of(titles, is_number)) {
      return titles;
    }
  }
  return {};
}

}  // namespace

bool is_number(std::string_view text) { return either_number(text).has_value(); }

bool is_whole(std::string_view text) { return parse<std::int64_t>(text).has_value(); }

Preview::Preview(const Source& source, const Layout& layout) {
  // Narrow tables are the ambiguous ones, so they get more rows for the same work.
  constexpr std::size_t fewest_rows = 20;
  constexpr std::size_t enough_fields = 1000;
  Records records(source, layout);
  delimiter = records.delimiter();
  std::size_t fields = 0;
  while ((rows.size() < fewest_rows || fields < enough_fields) && records.next()) {
    if (rows.empty()) {
      commented_titles = titles_in_comment(records);
      first_line = records.line();
      first_ends_in_delimiter = records.ends_in_delimiter() && delimiter != ' ';
    }
    fields += rows.emplace_back(records.fields().begin(), records.fields().end()).size();
    bytes_per_row = static_cast<double>(records.offset()) / static_cast<double>(rows.size());
  }
}

Traits Preview::traits(std::size_t column, std::size_t first) const {
  Traits traits;
  std::set<std::string_view> seen;
  std::optional<std::uint64_t> last;
  for (std::size_t row = first; row < rows.size(); ++row) {
    const std::string_view text = field_of(rows[row], column);
    const auto count = parse<std::uint64_t>(text);
    traits.counts_up = traits.counts_up && count && (!last || *count == *last + 1);
    last = count;
    if (text.empty()) continue;
    ++traits.values;
    traits.distinct = seen.insert(text).second && traits.distinct;
    if (const auto number = either_number(text); number && std::isfinite(*number)) {
      ++traits.numbers;
      traits.has_fractions = traits.has_fractions || *number != std::floor(*number);
      traits.whole += is_whole(text) ? 1 : 0;
    } else if (starts_with_letter(text)) {
      ++traits.words;
    }
  }
  return traits;
}

}  // namespace examples
