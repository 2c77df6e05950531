#include <algorithm>

#include "outputs.hpp"
#include "support/text.hpp"

namespace examples {

std::string summary(const Outcome& outcome, double seconds) {
  const spectral::Report& report = outcome.report;
  std::string text = join(outcome.name, ": ", outcome.size);
  if (outcome.representatives > 0) {
    text += ", by way of " + count_of(outcome.representatives, "representative");
  }
  if (outcome.clusters == 0) {
    text += join("\nlabelled by the model in ", rounded(seconds), " s");
    if (outcome.distant > 0)
      text += join("; ", outcome.distant, " far from all that it was fitted to");
    return text + '\n';
  }
  const auto [least, most] = std::ranges::minmax(report.sizes);
  text += join('\n', count_of(outcome.clusters, "cluster"), " of ", least);
  if (most > least) text += join(" to ", most);
  text += join(" in ", rounded(seconds), " s; normalised cut ", rounded(report.ncut),
               ", modularity ", rounded(report.modularity), '\n');
  for (const std::string& note : report.notes) text += "note: " + note + '\n';
  return text;
}

}  // namespace examples
