// Times mpi::fit on 20 generated groups, with one thread for each rank, and prints JSON.
//   mpirun -n RANKS spectral-ranks-benchmark ROWS COLUMNS

#include <iostream>
#include <nlohmann/json.hpp>
#include <spectral/mpi.hpp>

#include "../../tests/mpi/traffic.hpp"
#include "../meter.hpp"

namespace {

using spectral::Index;
constexpr int groups = 20;

/// Row i is the same for any number of ranks. Its noise is a sum of uniform numbers.
spectral::RowMatrix<float> generated_rows(Index first, Index last, Index columns) {
  spectral::RowMatrix<float> rows(last - first, columns);
  for (Index i = first; i < last; ++i) {
    spectral::detail::Random center(0, i % groups);
    spectral::detail::Random noise(1, i);
    for (float& value : rows.row(i - first)) {
      const double spread = 60 / std::sqrt(static_cast<double>(columns));
      value = static_cast<float>(spread * center.uniform() + noise.uniform() + noise.uniform());
    }
  }
  return rows;
}

nlohmann::json measure(Index total, Index columns, int rank, int ranks) {
  const auto rows = generated_rows(total * rank / ranks, total * (rank + 1) / ranks, columns);
  const spectral::SpectralClustering pipeline;
  const spectral::Options options{.threads = 1};
  MPI_Barrier(MPI_COMM_WORLD);
  nlohmann::json found;
  found["seconds"] = benchmark::seconds_of([&] {
    static_cast<void>(spectral::mpi::fit(pipeline, rows, groups, MPI_COMM_WORLD, options));
  });
  found["summary_bytes"] = spectral::test::traffic.sent;
  found["model_bytes"] = spectral::test::traffic.broadcast;
  if (ranks > 1) return found;

  // The steps that more ranks do not shorten.
  const Index capacity = spectral::detail::default_capacity(groups);
  spectral::Summary<float> summary(capacity);
  spectral::Summary<float> other(capacity);
  summary.add(rows.topRows(3 * capacity), options);
  other.add(rows.bottomRows(capacity), options);
  summary.compact(options);
  found["merge_seconds"] = benchmark::seconds_of([&] {
    summary.merge(other, options);
    summary.compact(options);
  });
  found["fit_seconds"] = benchmark::seconds_of(
      [&] { static_cast<void>(pipeline.fit_model(summary, groups, options)); });
  return found;
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    if (argc != 3) throw std::invalid_argument("the arguments are ROWS COLUMNS");
    const nlohmann::json found = measure(std::stol(argv[1]), std::stol(argv[2]), rank, ranks);
    if (rank == ranks - 1) std::cout << found << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
