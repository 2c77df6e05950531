#pragma once

#include <string>

#include "outcome.hpp"

namespace examples {

/// A line per point, in the input's order: [name,]label[,confidence].
std::string labels_csv(const Outcome& outcome, bool with_confidence);

std::string report_json(const Outcome& outcome);

/// The clusters beside the spectrum.
std::string plot_svg(const Outcome& outcome);

/// A few lines for a person: what was read, what was found, and the library's notes.
std::string summary(const Outcome& outcome);

}  // namespace examples
