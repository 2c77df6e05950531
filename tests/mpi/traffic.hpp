#pragma once

// Counts what a rank sends, through MPI's profiling interface. For one source file of a program.

#include <mpi.h>

#include <algorithm>
#include <cstdint>

namespace spectral::test {

struct Traffic {
  std::int64_t sent = 0;       ///< Bytes to single ranks.
  std::int64_t broadcast = 0;  ///< Bytes of all broadcasts, on their receivers too.
  int longest = 0;             ///< The largest count in one call.
};

inline Traffic traffic;

inline std::int64_t message_bytes(int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  traffic.longest = std::max(traffic.longest, count);
  return std::int64_t{count} * size;
}

}  // namespace spectral::test

// NOLINTBEGIN(misc-definitions-in-headers, readability-inconsistent-declaration-parameter-name)
int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  spectral::test::traffic.sent += spectral::test::message_bytes(count, type);
  return PMPI_Send(data, count, type, to, tag, comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  spectral::test::traffic.broadcast += spectral::test::message_bytes(count, type);
  return PMPI_Bcast(data, count, type, root, comm);
}
// NOLINTEND(misc-definitions-in-headers, readability-inconsistent-declaration-parameter-name)
