#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "spectral/core/machine.hpp"
#include "spectral/core/types.hpp"

namespace spectral {

/// The eigensolver's method. A problem too small for the one named is solved densely.
enum class Solver : std::uint8_t { automatic, dense, lanczos, chebyshev, multilevel };

/// The neighbour search. Only Euclidean and cosine search above 5 dimensions is ever approximate.
enum class Search : std::uint8_t { automatic, exact, approximate };

enum class Stage : std::uint8_t { search, graph, solve, label };

struct Progress {
  Stage stage = Stage::search;
  double fraction = 0;  ///< Of this stage, from 0 to 1.
};

/// Settings of one call. None of them chooses a policy.
struct Options {
  std::uint64_t seed = 0;
  /// 0 takes the cores that the process may use, once a job is long enough to need them. The count
  /// never changes a result.
  int threads = 0;
  /// Relative error allowed in each eigenvalue, from 1e-10 to 0.1.
  double tolerance = 1e-2;
  Solver solver = Solver::automatic;
  Search search = Search::automatic;
  /// Bytes that the call may allocate, its result included. By default three quarters of what the
  /// process may use, which leaves room for the input and the rest of the program.
  std::uint64_t memory_limit = detail::usable_memory() / 4 * 3;
  /// A positive weight for each point, or none. Edge (i, j) is multiplied by both ends' weights.
  std::vector<double> weights{};
  /// Called on the calling thread about every 20 ms. Return false to cancel.
  std::function<bool(Progress)> progress{};
  /// Pairs of rows that must get one label, and pairs that must get two.
  std::vector<Edge> must_link{};
  std::vector<Edge> cannot_link{};
  /// The label of each row, or -1 where it is unknown; or none.
  std::vector<int> known_labels{};
  /// Hands a job to the program's own thread pool; the library then starts no thread. At most
  /// `threads` - 1 jobs are out at once. A job never blocks, and the call never waits for one to
  /// start: one that starts late does nothing.
  std::function<void(std::function<void()> job)> executor{};
};

constexpr std::string_view name(Solver solver) {
  constexpr std::array names{"automatic", "dense", "lanczos", "chebyshev", "multilevel"};
  return names[static_cast<std::size_t>(solver)];
}

constexpr std::string_view name(Search search) {
  constexpr std::array names{"automatic", "exact", "approximate"};
  return names[static_cast<std::size_t>(search)];
}

constexpr std::string_view name(Stage stage) {
  constexpr std::array names{"search", "graph", "solve", "label"};
  return names[static_cast<std::size_t>(stage)];
}

}  // namespace spectral
