// Rows spread over MPI ranks: each reads its slice of one NumPy file, and writes its own labels.
//   mpirun -n 4 mpi_cluster POINTS.npy K LABELS      writes LABELS.0 to LABELS.3

#include <iostream>
#include <spectral/mpi.hpp>

#include "support/arguments.hpp"
#include "support/check.hpp"
#include "support/read/formats.hpp"
#include "support/views.hpp"
#include "support/write.hpp"

using namespace examples;

namespace {

template <class Scalar>
std::vector<int> labels_of(const Chunks<Scalar>& slice, int k) {
  const Points<Scalar> mine = slice.rest();
  return spectral::mpi::fit(spectral::SpectralClustering{}, view(mine.table), k, MPI_COMM_WORLD)
      .labels;
}

void cluster_slice(const Arguments& arguments) {
  expect(arguments.size() == 3, "the arguments are POINTS.npy K LABELS");
  const int k = arguments.positive<int>(1).value_or(0);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const Source source = open_source(arguments[0]);
  const OpenDataset slice = open_npy(
      source, {.part = static_cast<std::size_t>(rank), .parts = static_cast<std::size_t>(ranks)});
  const auto* single = std::get_if<Chunks<float>>(&slice);
  const std::vector<int> labels =
      single != nullptr ? labels_of(*single, k) : labels_of(std::get<Chunks<double>>(slice), k);

  Output output{join(arguments[2], '.', rank), ""};
  for (const int label : labels) output.bytes += std::to_string(label) + '\n';
  write_all({output});
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  try {
    cluster_slice(Arguments(argc, argv, 3));
  } catch (const std::exception& error) {
    // The library throws on every rank, but reading or writing may fail on one alone.
    MPI_Abort(MPI_COMM_WORLD, failure(error));
  }
  MPI_Finalize();
}
