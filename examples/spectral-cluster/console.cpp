#include "console.hpp"

#include <cstdio>
#include <iostream>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <poll.h>
#include <unistd.h>
#endif

namespace examples {

void make_streams_binary() {
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
}

bool errors_go_to_terminal() { return isatty(2) != 0; }

bool has_piped_input([[maybe_unused]] bool patient) {
  if (isatty(0) != 0) return false;
#ifndef _WIN32
  constexpr int milliseconds = 2000;
  pollfd input{.fd = 0, .events = POLLIN, .revents = 0};
  if (poll(&input, 1, milliseconds) == 0) {
    std::cerr << (patient
                      ? "Waiting for standard input.\n"
                      : "Standard input is silent, so it is not read; pass - to wait for it.\n");
    if (!patient) return false;
  }
#endif
  return std::cin.peek() != EOF;
}

}  // namespace examples
