#pragma once

#include <cstdint>
#include <functional>

namespace spectral::test {

/// The most bytes that `call` held at once, from `operator new` and from `malloc`, as Eigen uses.
std::int64_t peak_of(const std::function<void()>& call);

}  // namespace spectral::test
