#include "support/write.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <list>
#include <random>
#include <system_error>

#include "support/text.hpp"

namespace examples {
namespace {

namespace fs = std::filesystem;

void write_to(std::ostream& stream, const Output& output) {
  stream.write(output.bytes.data(), std::ssize(output.bytes)).flush();
  if (!stream) {
    throw std::system_error(errno, std::generic_category(), output.path + ": cannot write");
  }
}

void write_to(const fs::path& path, const Output& output) {
  std::ofstream file(path, std::ios::binary);
  write_to(file, output);
}

// A temporary file that either replaces its target or disappears.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : target_(fs::weakly_canonical(target)),
        path_(fs::path(target_).concat(join('.', std::random_device{}(), ".part"))) {}
  Draft(const Draft&) = delete;
  Draft(Draft&&) = delete;
  Draft& operator=(const Draft&) = delete;
  Draft& operator=(Draft&&) = delete;
  ~Draft() {
    std::error_code ignored;
    fs::remove(path_, ignored);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

  void publish() const {
    if (fs::exists(target_)) fs::permissions(path_, fs::status(target_).permissions());
    fs::rename(path_, target_);
  }

 private:
  fs::path target_;
  fs::path path_;
};

// Pipes and devices must be written in place: a rename would replace them.
bool is_replaceable(const std::string& path) {
  return path != "-" && (!fs::exists(path) || fs::is_regular_file(path));
}

}  // namespace

void write_all(const std::vector<Output>& outputs) {
  std::list<Draft> drafts;
  for (const Output& output : outputs) {
    if (is_replaceable(output.path)) write_to(drafts.emplace_back(output.path).path(), output);
  }
  for (const Output& output : outputs) {
    if (output.path == "-") {
      write_to(std::cout, output);
    } else if (!is_replaceable(output.path)) {
      write_to(output.path, output);
    }
  }
  for (const Draft& draft : drafts) draft.publish();
}

}  // namespace examples
