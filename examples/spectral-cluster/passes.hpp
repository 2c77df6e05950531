#pragma once

// Work on a table of which only a chunk is in memory at a time. Labels go to the job's sink.

#include <functional>

#include "job.hpp"

namespace examples {

/// Reads a table again from its first row.
template <class Scalar>
using Opener = std::function<Chunks<Scalar>()>;

/// Whether the flags ask for nothing that needs all rows at once.
bool allows_two_passes(const Settings& settings);

/// Clusters the table whole if the memory limit allows. Else one pass summarises it, and another
/// labels it with a model of the summary.
template <class Scalar>
Outcome fit_within_limit(Job& job, const Chunks<Scalar>& chunks, const Opener<Scalar>& open);

/// Labels rows with the model that the settings name.
template <class Scalar>
Outcome label_with_model(Job& job, const Chunks<Scalar>& chunks);
Outcome label_with_model(Job& job, const SparseTable& table);

}  // namespace examples
