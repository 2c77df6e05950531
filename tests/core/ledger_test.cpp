#include "checks.hpp"

namespace spectral::test {

TEST_CASE("Arrays and blocks count against the limit together, until they are freed") {
  const Options options{.memory_limit = 1U << 20U};
  const Run run(options);
  const double room = run.memory_left();
  detail::Array<char> array(600'000);

  CHECK_FAILS_WITH(MemoryLimitError, "needs 0.58 MiB of memory beside the 0.64 MiB in use",
                   detail::allocate<float>(1000, 150));
  array = {};
  auto block = detail::allocate<float>(1000, 150);
  const auto moved = std::move(block);
  CHECK(run.memory_left() == room - 600'000);
  CHECK_THROWS_AS(detail::Block<float>(moved), MemoryLimitError);
}

TEST_CASE("What other threads and inner calls allocate for a call counts too") {
  const Options options{.threads = 2, .memory_limit = 1U << 20U};
  const Options generous;
  Run run(options);
  std::atomic<int> begun = 0;
  std::atomic<int> refused = 0;
  run.parallel_for(3, 1, [&](Index, Index) {
    for (++begun; begun < std::min(2, run.threads());) std::this_thread::yield();
    try {
      const Run inner(generous);
      const detail::Array<char> array(2'000'000);
    } catch (const MemoryLimitError&) {
      ++refused;
    }
  });

  CHECK(refused == 3);
}

TEST_CASE("What outlives its call is not held against the next") {
  const Options options{.memory_limit = 1U << 20U};
  detail::Array<char> kept;
  {
    const Run first(options);
    kept.resize(600'000);
  }
  const Run second(options);
  const double room = second.memory_left();
  kept = {};
  CHECK(room > 900'000);
  CHECK(second.memory_left() == room);
}

}  // namespace spectral::test
