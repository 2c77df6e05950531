#include "support/write.hpp"

#include <cerrno>
#include <iostream>
#include <list>
#include <random>
#include <system_error>

#include "support/text.hpp"

namespace examples {
namespace {

namespace fs = std::filesystem;

bool is_replaceable(const std::string& path) {
  return path != "-" && (!fs::exists(path) || fs::is_regular_file(path));
}

}  // namespace

Draft::Draft(const std::string& path) : name_(path) {
  if (is_replaceable(path)) {
    target_ = fs::weakly_canonical(path);
    temporary_ = fs::path(target_).concat(join('.', std::random_device{}(), ".part"));
  }
  if (path != "-") file_.open(temporary_.empty() ? fs::path(path) : temporary_, std::ios::binary);
}

Draft::~Draft() {
  file_.close();
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void Draft::write(std::string_view bytes) {
  std::ostream& stream = name_ == "-" ? std::cout : file_;
  stream << bytes << std::flush;
  if (!stream) throw std::system_error(errno, std::generic_category(), name_ + ": cannot write");
}

void Draft::publish() {
  if (temporary_.empty()) return;
  file_.close();
  if (fs::exists(target_)) fs::permissions(temporary_, fs::status(target_).permissions());
  fs::rename(temporary_, target_);
}

void write_all(const std::vector<Output>& outputs) {
  std::list<Draft> drafts;
  // What is written in place cannot be taken back, so it goes last.
  for (const bool replaceable : {true, false}) {
    for (const auto& [path, bytes] : outputs) {
      if (is_replaceable(path) == replaceable) drafts.emplace_back(path).write(bytes);
    }
  }
  for (Draft& draft : drafts) draft.publish();
}

}  // namespace examples
