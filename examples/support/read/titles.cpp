#include "support/read/titles.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>
#include <vector>

#include "support/text.hpp"

namespace examples {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// A word ends at punctuation, before a capital that follows a small letter, and at a digit's edge.
std::vector<std::string> words_of(std::string_view title) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; };
  std::vector<std::string> words;
  unsigned char last = ' ';
  for (const unsigned char c : title) {
    if (in_word(c)) {
      if (!in_word(last) || (std::islower(last) != 0 && std::isupper(c) != 0) ||
          (std::isdigit(last) != 0) != (std::isdigit(c) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(c));
    }
    last = c;
  }
  return words;
}

// What tells one end from the other: "from" in "FromNodeId", "1" in "id_1". A bare "1" or "a" does
// not, nor does "src" in "src_bytes".
std::string side_of(std::string_view title) {
  std::vector<std::string> words = words_of(title);
  const auto nouns = std::erase_if(words, [](const std::string& word) {
    return is_among(word, {"node", "vertex", "id", "nodeid", "name"});
  });
  if (nouns > 0 && !words.empty() && parse<int>(words.back())) return words.back();
  return words.size() == 1 && (nouns > 0 || words.front().size() > 1) ? words.front() : "";
}

}  // namespace

bool is_id_title(std::string_view title) {
  const std::vector<std::string> words = words_of(title);
  return title.starts_with("Unnamed: 0") || lowercase(title) == "index" ||
         (!words.empty() && (words.front() == "id" || is_among(words.back(), {"id", "uuid"})));
}

bool is_row_title(std::string_view title) {
  const std::vector<std::string> words = words_of(title);
  return words.empty() || words.back().ends_with("id") ||
         is_among(words.back(), {"row", "rownames", "index", "idx", "no", "nr", "num", "number",
                                 "obs", "key", "name", "names"});
}

bool is_weight_title(std::string_view title) { return lowercase(title) == "weight"; }

std::optional<Ends> find_ends(std::span<const std::string> titles) {
  std::vector<std::string> sides;
  for (const std::string& title : titles) sides.push_back(side_of(title));
  const auto column_of = [&](std::string_view side) {
    return static_cast<std::size_t>(std::ranges::find(sides, side) - sides.begin());
  };
  if (column_of("3") < sides.size()) return std::nullopt;  // A series, not a pair.
  constexpr std::array<std::array<const char*, 2>, 7> pairs{{{"source", "target"},
                                                             {"source", "destination"},
                                                             {"from", "to"},
                                                             {"src", "dst"},
                                                             {"src", "dest"},
                                                             {"1", "2"},
                                                             {"a", "b"}}};
  for (const auto& [from, to] : pairs) {
    const Ends ends{column_of(from), column_of(to)};
    if (std::ranges::max(ends) < sides.size()) return ends;
  }
  return std::nullopt;
}

}  // namespace examples
