#include "progress_bar.hpp"

#include <format>
#include <iostream>
#include <utility>

#include "console.hpp"
#include "support/text.hpp"

namespace examples {

ProgressBar::ProgressBar(bool wanted) : visible_(wanted && errors_go_to_terminal()) {}

void ProgressBar::erase() {
  if (!line_.empty()) std::cerr << '\r' << std::string(line_.size(), ' ') << '\r';
  line_.clear();
}

void ProgressBar::show(std::string_view stage, double fraction) {
  if (!visible_) return;
  constexpr int width = 40;
  const std::string done(static_cast<std::size_t>(fraction * width), '#');
  std::string line =
      std::format("{:7}[{:{}}]{:4}%", stage, done, width, static_cast<int>(100 * fraction));
  if (line == line_) return;
  line_ = std::move(line);
  std::cerr << '\r' + line_;
}

}  // namespace examples
