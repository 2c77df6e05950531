#pragma once

#include "outcome.hpp"
#include "settings.hpp"

namespace examples {

/// Reads the input and clusters it. Throws UsageError if the flags do not suit the input.
Outcome cluster(const Settings& settings);

}  // namespace examples
