#include "outputs.hpp"
#include "support/text.hpp"

namespace examples {

std::string labels_csv(const Outcome& outcome, bool with_confidence) {
  std::string csv;
  for (std::size_t i = 0; i < outcome.labels.size(); ++i) {
    if (!outcome.vertex_names.empty()) csv += csv_field(outcome.vertex_names[i]) + ',';
    csv += std::to_string(outcome.labels[i]);
    if (with_confidence) csv += ',' + rounded(outcome.confidence[i]);
    csv += '\n';
  }
  return csv;
}

}  // namespace examples
