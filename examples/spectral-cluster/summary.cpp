#include <algorithm>

#include "outputs.hpp"
#include "support/text.hpp"

namespace examples {

std::string summary(const Outcome& outcome) {
  const spectral::Report& report = outcome.report;
  const auto [least, most] = std::ranges::minmax(report.sizes);
  std::string text = join(outcome.name, ": ", outcome.size, '\n',
                          count_of(outcome.clusters, "cluster"), " of ", least);
  if (most > least) text += join(" to ", most);
  text += join(" in ", rounded(report.seconds.total(), 2), " s; normalised cut ",
               rounded(report.ncut), ", modularity ", rounded(report.modularity), '\n');
  for (const std::string& note : report.notes) text += "note: " + note + '\n';
  return text;
}

}  // namespace examples
