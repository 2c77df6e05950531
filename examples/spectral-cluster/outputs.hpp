#pragma once

#include <string>

#include "outcome.hpp"

namespace examples {

/// A line per row: [id,]label[,confidence].
std::string labels_csv(const Labelled& rows, bool with_confidence);

/// A line per row: [id,]coordinates.
std::string embedding_csv(const Outcome& outcome);

std::string report_json(const Outcome& outcome);

/// The clusters beside the spectrum.
std::string plot_svg(const Outcome& outcome);

/// A few lines for a person: what was read, what was found, and the library's notes.
std::string summary(const Outcome& outcome, double seconds);

}  // namespace examples
