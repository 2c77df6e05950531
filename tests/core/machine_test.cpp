#include <filesystem>
#include <fstream>
#include <random>

#include "checks.hpp"

namespace spectral::test {

namespace {

/// The limits of a process with this membership, where the control groups hold these files.
detail::ControlGroups control_groups(const std::string& membership,
                                     const std::vector<std::array<const char*, 2>>& files) {
  const auto root =
      std::filesystem::temp_directory_path() / detail::text("spectral-", std::random_device()());
  for (const auto& [path, content] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << content << '\n';
  }
  const detail::ControlGroups groups(membership, root.string());
  std::filesystem::remove_all(root);
  return groups;
}

}  // namespace

TEST_CASE("The tightest control group on the way to the root sets the limits") {
  const auto groups = control_groups("0::/pod/app\n", {{"pod/app/memory.max", "max"},
                                                       {"pod/app/cpu.max", "250000 100000"},
                                                       {"pod/memory.max", "5000"},
                                                       {"pod/cpu.max", "max 100000"},
                                                       {"memory.max", "7000"},
                                                       {"other/memory.max", "1000"}});
  CHECK(groups.memory == 5000);
  CHECK(groups.cores == 3);
}

TEST_CASE("Control groups of version 1 are read, where a container sees only its own") {
  const auto groups = control_groups("4:memory:/docker/x\n2:cpu,cpuacct:/docker/x\n",
                                     {{"memory/memory.limit_in_bytes", "9000"},
                                      {"cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                                      {"cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  CHECK(groups.memory == 9000);
  CHECK(groups.cores == 1);
  CHECK(control_groups("1:cpu:/\n",
                       {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}})
            .cores == detail::no_bound);
}

#ifdef __linux__
TEST_CASE("The default memory limit follows the process's own") {
  rlimit before{};
  getrlimit(RLIMIT_DATA, &before);
  const rlimit tight{1U << 26U, before.rlim_max};
  setrlimit(RLIMIT_DATA, &tight);
  const Options options;
  setrlimit(RLIMIT_DATA, &before);

  CHECK(options.memory_limit == 48U << 20U);
}

TEST_CASE("The default thread count follows the affinity mask") {
  std::thread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof(one), &one);
    const Options options;
    CHECK(Run(options).threads() == 1);
  }).join();
}
#endif

}  // namespace spectral::test
