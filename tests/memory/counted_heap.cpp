// The linker's --wrap sends this program's calls of malloc and its kin here.

#include "counted_heap.hpp"

#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::int64_t> held = 0;
std::atomic<std::int64_t> peak = 0;

void* counted(void* memory) {
  const std::int64_t now = held += static_cast<std::int64_t>(malloc_usable_size(memory));
  for (std::int64_t most = peak; most < now && !peak.compare_exchange_weak(most, now);) continue;
  return memory;
}

void* uncounted(void* memory) {
  held -= static_cast<std::int64_t>(malloc_usable_size(memory));
  return memory;
}

}  // namespace

std::int64_t spectral::test::peak_of(const std::function<void()>& call) {
  const std::int64_t before = peak = held.load();
  call();
  return peak - before;
}

// NOLINTBEGIN(readability-identifier-naming): the linker's names
extern "C" {
void* __real_malloc(std::size_t);
void* __real_calloc(std::size_t, std::size_t);
void* __real_realloc(void*, std::size_t);
void __real_free(void*);

void* __wrap_malloc(std::size_t bytes) { return counted(__real_malloc(bytes)); }
void* __wrap_calloc(std::size_t count, std::size_t bytes) {
  return counted(__real_calloc(count, bytes));
}
void* __wrap_realloc(void* memory, std::size_t bytes) {
  return counted(__real_realloc(uncounted(memory), bytes));
}
void __wrap_free(void* memory) { __real_free(uncounted(memory)); }
}
// NOLINTEND(readability-identifier-naming)

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return __wrap_malloc(bytes);
}
void* operator new(std::size_t bytes) {
  if (void* memory = __wrap_malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { __wrap_free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { __wrap_free(memory); }
