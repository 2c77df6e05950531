#pragma once

#include <functional>

#include "outcome.hpp"
#include "settings.hpp"

namespace examples {

/// Takes labels a chunk at a time, when the input is not all in memory.
using LabelSink = std::function<void(const Labelled&)>;

/// Reads the input and labels it. Throws UsageError if the flags do not suit the input.
Outcome cluster(const Settings& settings, const LabelSink& sink);

}  // namespace examples
