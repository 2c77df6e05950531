#pragma once

#include <chrono>
#include <fstream>
#include <string>

namespace benchmark {

/// Seconds on a steady clock.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Function>
double seconds_of(const Function& function) {
  const double start = now();
  function();
  return now() - start;
}

/// The most memory that has been resident, by Linux's record.
inline double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

/// Lowers that record to the present use.
inline void reset_peak_memory() { std::ofstream("/proc/self/clear_refs") << 5; }

}  // namespace benchmark
