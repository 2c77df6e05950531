#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

namespace examples {

/// The bytes of an input, held in memory or left in a file, and the name that its errors carry.
struct Source {
  std::string name;
  std::string bytes{};  ///< Empty if there is a `file`.
  std::shared_ptr<std::istream> file{};
  std::uint64_t file_size = 0;
  /// Hears of each guess that a reader makes and a user may not expect.
  std::function<void(const std::string&)> note = [](const std::string&) {};

  [[nodiscard]] std::uint64_t size() const { return file ? file_size : bytes.size(); }
  /// `length` bytes from `offset`, or fewer at the end. They may lie in `buffer`.
  std::string_view slice(std::uint64_t offset, std::size_t length, std::string& buffer) const;
  [[nodiscard]] std::string start(std::size_t length) const;

  /// Throws std::runtime_error("name: problem").
  [[noreturn]] void fail(const std::string& problem) const;
  /// Throws std::runtime_error("name:line: problem").
  [[noreturn]] void fail(std::size_t line, const std::string& problem) const;
};

/// A file, or standard input for "-". Only what cannot be read twice, like a pipe, is held.
Source open_source(const std::string& path);

/// The same, with all of it in `bytes`.
Source read_source(const std::string& path);

}  // namespace examples
