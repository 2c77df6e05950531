// The library's heavy parts, built with OpenMP if the compiler has it. main.cpp is built without.

#include <spectral/instantiate.hpp>

/// Sets the host's OpenMP thread count if `count` is positive, and returns it; -1 without OpenMP.
int host_threads([[maybe_unused]] int count) {
#ifdef _OPENMP
  if (count > 0) omp_set_num_threads(count);
  return omp_get_max_threads();
#else
  return -1;
#endif
}
