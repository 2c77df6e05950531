#include "support/read/source.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "support/text.hpp"

namespace examples {

void Source::fail(const std::string& problem) const {
  throw std::runtime_error(join(name, ": ", problem));
}

void Source::fail(std::size_t line, const std::string& problem) const {
  throw std::runtime_error(join(name, ':', line, ": ", problem));
}

Source read_source(const std::string& path) {
  const bool standard_input = path == "-";
  Source source{.name = standard_input ? "standard input" : path, .bytes = {}};
  std::ifstream file;
  if (!standard_input) {
    file.open(path, std::ios::binary);
    if (!file) source.fail("cannot open: " + std::generic_category().message(errno));
    if (std::filesystem::is_regular_file(path)) {
      source.bytes.reserve(std::filesystem::file_size(path));
    }
  }

  std::istream& stream = standard_input ? std::cin : file;
  std::vector<char> chunk(std::size_t{1} << 16U);
  while (stream) {
    stream.read(chunk.data(), std::ssize(chunk));
    source.bytes.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (stream.bad()) source.fail("cannot read: " + std::generic_category().message(errno));
  return source;
}

}  // namespace examples
