#include "support/read/source.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "support/text.hpp"

namespace examples {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

void hold_all(Source& source, std::istream& stream) {
  std::vector<char> block(std::size_t{1} << 16U);
  while (stream) {
    stream.read(block.data(), std::ssize(block));
    source.bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (stream.bad()) source.fail("cannot read: " + last_error());
}

}  // namespace

std::string_view Source::slice(std::uint64_t offset, std::size_t length,
                               std::string& buffer) const {
  if (offset >= size()) return {};
  length = static_cast<std::size_t>(std::min<std::uint64_t>(length, size() - offset));
  if (!file) return std::string_view(bytes).substr(static_cast<std::size_t>(offset), length);

  buffer.resize(length);
  file->seekg(static_cast<std::streamoff>(offset)).read(buffer.data(), std::ssize(buffer));
  if (!*file)
    fail(file->eof() ? "the file shrank while it was read" : "cannot read: " + last_error());
  return buffer;
}

std::string Source::start(std::size_t length) const {
  std::string buffer;
  return std::string(slice(0, length, buffer));
}

void Source::fail(const std::string& problem) const {
  throw std::runtime_error(join(name, ": ", problem));
}

void Source::fail(std::size_t line, const std::string& problem) const {
  throw std::runtime_error(join(name, ':', line, ": ", problem));
}

Source open_source(const std::string& path) {
  Source source{.name = path == "-" ? "standard input" : path};
  if (path == "-") {
    hold_all(source, std::cin);
    return source;
  }
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  if (!*file) source.fail("cannot open: " + last_error());
  if (std::filesystem::is_regular_file(path)) {
    source.file = file;
    source.file_size = std::filesystem::file_size(path);
  } else {
    hold_all(source, *file);
  }
  return source;
}

Source read_source(const std::string& path) {
  Source source = open_source(path);
  if (!source.file) return source;
  return {.name = source.name, .bytes = source.start(static_cast<std::size_t>(source.size()))};
}

}  // namespace examples
