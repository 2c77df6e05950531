#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace spectral {

/// No eigensolver reached the tolerance.
struct ConvergenceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The progress callback returned false.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("spectral: cancelled by the progress callback") {}
};

/// The job needs more than `Options::memory_limit`. Thrown before the memory is taken.
struct MemoryLimitError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

namespace detail {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

template <class Error = std::invalid_argument, class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(text("spectral: ", parts...));
}

}  // namespace detail
}  // namespace spectral
