#include <array>
#include <charconv>

#include "outputs.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

// The shortest text that reads back as the same number.
template <class Number>
void append(std::string& csv, Number value) {
  std::array<char, 32> text{};
  csv.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr);
}

void append_id(std::string& csv, const Labelled& rows, std::size_t row) {
  if (!rows.ids.empty()) csv += csv_field(rows.ids[row]) + ',';
}

}  // namespace

std::string labels_csv(const Labelled& rows, bool with_confidence) {
  std::string csv;
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    append_id(csv, rows, row);
    append(csv, rows.labels[row]);
    if (with_confidence) csv += ',' + rounded(rows.confidence[row]);
    csv += '\n';
  }
  return csv;
}

std::string embedding_csv(const Outcome& outcome) {
  const Table<float>& embedding = outcome.embedding;
  std::string csv;
  for (std::size_t row = 0; row < embedding.rows; ++row) {
    append_id(csv, outcome.rows, row);
    for (std::size_t column = 0; column < embedding.columns; ++column) {
      append(csv, embedding(row, column));
      csv += column + 1 < embedding.columns ? ',' : '\n';
    }
  }
  return csv;
}

}  // namespace examples
