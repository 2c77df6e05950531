#pragma once

#include <functional>
#include <spectral/spectral.hpp>
#include <stdexcept>
#include <string>

#include "catch.hpp"

namespace spectral::test {

/// What `difference` and its kin return when all is well.
inline const std::string none;

template <class Error>
std::string message_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline std::string notes_of(const Report& report) {
  std::string all;
  for (const std::string& note : report.notes) all += note + '\n';
  return all;
}

}  // namespace spectral::test

/// The expression must throw `Error`, with `text` in its message.
#define CHECK_FAILS_WITH(Error, text, ...) \
  CHECK_THAT(message_of<Error>([&] { static_cast<void>(__VA_ARGS__); }), ContainsSubstring(text))

#define CHECK_REJECTS(text, ...) CHECK_FAILS_WITH(std::invalid_argument, text, __VA_ARGS__)
