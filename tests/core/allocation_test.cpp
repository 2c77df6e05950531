// Replaces the program's `operator new` with one that counts, and that can be told to fail.
// Eigen's matrices call `malloc` directly, so they are not covered; tests/memory counts those.

#include <atomic>
#include <cstdlib>
#include <new>

#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {
namespace {

std::atomic<std::int64_t> allocations_made = 0;
std::atomic<std::int64_t> allocations_alive = 0;
std::atomic<std::int64_t> failing_allocation = -1;

// Out of line, so that the compiler does not see `free` meet `new`.
[[gnu::noinline]] void* counted_malloc(std::size_t bytes) noexcept {
  void* memory = allocations_made++ == failing_allocation
                     ? nullptr
                     : std::malloc(std::max<std::size_t>(bytes, 1));
  if (memory != nullptr) ++allocations_alive;
  return memory;
}

[[gnu::noinline]] void counted_free(void* memory) noexcept {
  if (memory != nullptr) --allocations_alive;
  std::free(memory);
}

/// Fails one allocation in each run of `fit`, at places spread over all that it makes.
void check_failing_allocations(const std::function<Labels()>& fit) {
  constexpr int runs = 60;
  const std::int64_t before = allocations_made;
  const Labels expected = fit();
  const std::int64_t needed = allocations_made - before;

  int reported = 0;
  for (int run = 0; run < runs; ++run) {
    const std::int64_t alive = allocations_alive;
    bool right = true;
    failing_allocation = allocations_made + needed * run / runs;
    try {
      right = fit() == expected;  // streams and sorts may absorb a failure
    } catch (const std::bad_alloc&) {
      ++reported;
    }
    failing_allocation = -1;
    const std::int64_t leaked = allocations_alive - alive;
    CAPTURE(run, needed);
    CHECK(right);
    CHECK(leaked == 0);
  }
  CHECK(reported > runs / 2);
}

}  // namespace

TEST_CASE("A failed allocation reaches the caller, from parallel loops too, and leaks nothing") {
  const Options options{.threads = 2};
  const Matrix flat = uniform_points(1200, 2);
  const Matrix deep = uniform_points(400, 20);
  const Matrix network = planted({150, 150}, 0.1, 0.01);

  check_failing_allocations([&] { return SpectralClustering{}.fit(flat, 3, options).labels; });
  check_failing_allocations(
      [&] { return SpectralClustering<EpsilonGraph, KMeans>{}.fit(deep, 3, options).labels; });
  check_failing_allocations(
      [&] { return SpectralClustering{}.fit_affinity(network, 2, options).labels; });
}

TEST_CASE("Cancelling leaks nothing") {
  const Matrix points = uniform_points(1200, 2);
  for (const Stage stage : {Stage::search, Stage::graph, Stage::solve, Stage::label}) {
    const Options options{.progress = [=](Progress progress) {
      return progress.stage != stage || progress.fraction == 0;
    }};
    const std::int64_t alive = allocations_alive;
    const bool cancelled = message_of<Cancelled>([&] {
      (void)SpectralClustering{}.fit(points, 3, options);
    }) == Cancelled().what();
    const std::int64_t leaked = allocations_alive - alive;
    CAPTURE(name(stage));
    CHECK(cancelled);
    CHECK(leaked == 0);
  }
}

}  // namespace spectral::test

void* operator new(std::size_t bytes) {
  if (void* memory = spectral::test::counted_malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return spectral::test::counted_malloc(bytes);
}
void operator delete(void* memory) noexcept { spectral::test::counted_free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  spectral::test::counted_free(memory);
}
