#pragma once

#include <string>
#include <string_view>

namespace examples {

/// One line on standard error, drawn only on a terminal and erased at the end.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void show(std::string_view stage, double fraction);
  /// Makes way for other output, until the next `show`.
  void erase();

 private:
  bool visible_;
  std::string line_;
};

}  // namespace examples
