#pragma once

// Clusters an input that is all in memory.

#include "job.hpp"
#include "support/image.hpp"

namespace examples {

template <class Scalar>
Outcome fit_whole(Job& job, Points<Scalar> points);

Outcome fit_whole(Job& job, Network network);
Outcome fit_whole(Job& job, SparseTable table);
Outcome fit_whole(Job& job, const Image& image);

}  // namespace examples
