#pragma once

// What the process may use of its machine.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <thread>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <sched.h>
#endif

namespace spectral::detail {

inline constexpr std::uint64_t no_bound = std::numeric_limits<std::uint64_t>::max();

/// The start of a small file, or nothing if it cannot be read.
inline std::string start_of_file(const std::string& path) {
  std::array<char, 4096> buffer{};
  if (std::FILE* file = std::fopen(path.c_str(), "r")) {
    buffer[std::fread(buffer.data(), 1, buffer.size() - 1, file)] = '\0';
    std::fclose(file);
  }
  return buffer.data();
}

/// The tightest limits of a process's control groups, of either version, and of those above them.
struct ControlGroups {
  std::uint64_t cores = no_bound;
  std::uint64_t memory = no_bound;

  /// `membership` is the text of /proc/self/cgroup.
  ControlGroups(const std::string& membership, const std::string& root) {
    for (std::size_t at = 0, end = 0; (end = membership.find('\n', at)) != std::string::npos;
         at = end + 1) {
      const std::size_t names = membership.find(':', at) + 1;
      const std::size_t path = membership.find(':', names) + 1;
      const std::string mount = root + '/' + membership.substr(names, path - 1 - names);
      for (std::string group = membership.substr(path, end - path) + '/'; !group.empty();) {
        group.resize(std::min(group.rfind('/'), group.size() - 1));
        read(mount + group + '/');
      }
    }
  }

  static const ControlGroups& own() {
    static const ControlGroups groups(start_of_file("/proc/self/cgroup"), "/sys/fs/cgroup");
    return groups;
  }

 private:
  // No limit is written as "max" or as -1.
  void read(const std::string& folder) {
    const auto file = [&](const char* name) { return start_of_file(folder + name); };
    const std::string bytes = file("memory.max") + file("memory.limit_in_bytes");
    if (const long long limit = std::strtoll(bytes.c_str(), nullptr, 10); limit > 0) {
      memory = std::min(memory, static_cast<std::uint64_t>(limit));
    }
    const std::string times =
        file("cpu.max") + file("cpu.cfs_quota_us") + file("cpu.cfs_period_us");
    char* rest = nullptr;
    const long long quota = std::strtoll(times.c_str(), &rest, 10);
    if (const long long period = std::strtoll(rest, nullptr, 10); quota > 0 && period > 0) {
      cores = std::min(cores, static_cast<std::uint64_t>((quota + period - 1) / period));
    }
  }
};

/// The least of physical memory, the control groups' limit and the resource limits.
inline std::uint64_t usable_memory() {
#if __has_include(<sys/resource.h>)
  static const auto physical = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                               static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  std::uint64_t bytes = std::min(physical, ControlGroups::own().memory);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
    }
  }
  return bytes;
#else
  return std::uint64_t{16} << 30U;  // a guess: to ask would bring <windows.h> into every program
#endif
}

/// The cores that the calling thread may run on, within the control groups' quota.
inline int usable_cores() {
  static const unsigned present = std::max(1U, std::thread::hardware_concurrency());
  std::uint64_t cores = present;
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
    cores = static_cast<std::uint64_t>(CPU_COUNT(&allowed));
  }
#endif
  return static_cast<int>(std::min(cores, ControlGroups::own().cores));
}

#ifdef __ELF__
// Null unless the program has OpenMP. Unlike a test of _OPENMP, this is the same in every unit.
[[gnu::weakref("omp_get_max_threads")]] static int openmp_threads();
[[gnu::weakref("omp_in_parallel")]] static int in_openmp_region();
#endif

/// The usable cores, or fewer if the program has told its numerical libraries so through OpenMP.
inline int offered_threads() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): read once, and never written
  static const char* const variable = std::getenv("OMP_NUM_THREADS");
  static const long named = variable != nullptr ? std::strtol(variable, nullptr, 10) : 0;
  long wish = named;
#ifdef __ELF__
  if (openmp_threads != nullptr && in_openmp_region != nullptr) {
    wish = in_openmp_region() != 0 ? 1 : openmp_threads();
  }
#endif
  return wish > 0 ? static_cast<int>(std::min<long>(wish, usable_cores())) : usable_cores();
}

}  // namespace spectral::detail
