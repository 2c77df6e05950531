#pragma once

// Failures throw std::runtime_error, naming the path and the cause.

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace examples {

/// An output in the making: a temporary file that either replaces its target or disappears.
/// Standard output ("-"), pipes and devices are written in place, as a rename would replace them.
class Draft {
 public:
  explicit Draft(const std::string& path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void write(std::string_view bytes);
  void publish();

 private:
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  // Empty when writing in place.
  std::ofstream file_;
};

struct Output {
  std::string path;
  std::string bytes;
};

/// Publishes the outputs once all are whole, so that a failure leaves every path as it was.
void write_all(const std::vector<Output>& outputs);

}  // namespace examples
