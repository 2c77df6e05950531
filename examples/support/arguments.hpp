#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "support/check.hpp"
#include "support/text.hpp"

namespace examples {

/// The few positional arguments of a short example.
class Arguments {
 public:
  Arguments(int argc, char** argv, std::size_t most) : words_(argv + 1, argv + argc) {
    expect(words_.size() <= most, "the command has at most " + count_of(most, "argument"));
  }

  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] const std::string& operator[](std::size_t i) const { return words_.at(i); }

  /// Nothing if the argument was left out.
  template <class Number>
  [[nodiscard]] std::optional<Number> positive(std::size_t i) const {
    if (i >= size()) return std::nullopt;
    const auto number = parse<Number>(words_[i]);
    expect(number > Number{}, join('"', printable(words_[i]), "\" is a positive number"));
    return number;
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace examples
