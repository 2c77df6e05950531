#pragma once

// The whole library.

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include "spectral/clusterer/discretize.hpp"
#include "spectral/clusterer/kmeans.hpp"
#include "spectral/clusterer/pivoted_qr.hpp"
#include "spectral/clustering.hpp"
#include "spectral/graph/epsilon.hpp"
#include "spectral/graph/full.hpp"
#include "spectral/graph/grid.hpp"
#include "spectral/graph/knn.hpp"
#include "spectral/graph/mutual_knn.hpp"
#include "spectral/kernel/exponential.hpp"
#include "spectral/kernel/gaussian.hpp"
#include "spectral/kernel/local_gaussian.hpp"
#include "spectral/kernel/pair_kernel.hpp"
#include "spectral/kernel/unweighted.hpp"
#include "spectral/laplacian/random_walk.hpp"
#include "spectral/laplacian/regularized.hpp"
#include "spectral/laplacian/symmetric.hpp"
#include "spectral/laplacian/unnormalized.hpp"
#include "spectral/solver/chebyshev.hpp"
#include "spectral/solver/dense.hpp"
#include "spectral/solver/lanczos.hpp"
#include "spectral/solver/multilevel.hpp"

#pragma pop_macro("max")
#pragma pop_macro("min")
