#pragma once

#include <string>
#include <vector>

namespace examples {

struct Output {
  std::string path;  ///< "-" is standard output.
  std::string bytes;
};

/// Writes each output beside its place and moves them in once all are whole, so that a failure
/// leaves every path as it was. Throws std::runtime_error naming the path and the cause.
void write_all(const std::vector<Output>& outputs);

}  // namespace examples
