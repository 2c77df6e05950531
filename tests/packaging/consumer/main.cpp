// A consumer's program.

#include <Spectra/Util/SelectionRule.h>

#include <exception>
#include <iostream>
#include <nanoflann.hpp>
#ifdef WITHOUT_FIT
#include <spectral/core/run.hpp>
#else
#include <spectral/spectral.hpp>
#endif

#ifndef EXPECTED_THREADS
#define EXPECTED_THREADS 2
#endif

bool separates_rings();

int main() try {
  const spectral::Options options{.threads = 2};
  if (spectral::Run(options).threads() != EXPECTED_THREADS) {
    throw std::runtime_error("the build's choice of threads was not followed");
  }
#ifndef WITHOUT_FIT
  if (!separates_rings()) throw std::runtime_error("a point is on the wrong ring");
#endif
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
