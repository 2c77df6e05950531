#pragma once

#include <cstddef>
#include <string>

namespace examples {

/// The bytes of an input, and the name that its errors carry.
struct Source {
  std::string name;
  std::string bytes;

  /// Throws std::runtime_error("name: problem").
  [[noreturn]] void fail(const std::string& problem) const;
  /// Throws std::runtime_error("name:line: problem").
  [[noreturn]] void fail(std::size_t line, const std::string& problem) const;
};

/// The whole of a file, or of standard input for "-".
Source read_source(const std::string& path);

}  // namespace examples
