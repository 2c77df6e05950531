#pragma once

#include <variant>

#include "settings.hpp"

namespace examples {

inline constexpr int usage_error = 2;

/// The settings, or the exit code once help, the version or a complaint has been printed.
std::variant<Settings, int> parse_arguments(int argc, const char* const* argv);

}  // namespace examples
