#pragma once

#include <exception>
#include <span>
#include <string>

namespace examples {

/// The adjusted Rand index (Hubert and Arabie, 1985): 1 for equal partitions, near 0 by chance.
double agreement(std::span<const int> labels, std::span<const int> truth);

/// Throws std::runtime_error unless the claim holds.
void expect(bool holds, const std::string& claim);

/// Prints the error and returns the exit code of a failed run.
int failure(const std::exception& error);

}  // namespace examples
