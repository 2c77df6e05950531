#pragma once

#include "spectral/core/precompiled.hpp"
#include "spectral/defaults/auto_clusterer.hpp"
#include "spectral/defaults/auto_graph.hpp"
#include "spectral/defaults/auto_k.hpp"
#include "spectral/defaults/auto_kernel.hpp"
#include "spectral/defaults/auto_laplacian.hpp"
#include "spectral/defaults/auto_solver.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_DEFAULTS_TEMPLATES(keywords)                                           \
  keywords Eigenpairs default_eigenpairs<void>(Eigenproblem);                           \
  keywords Pencil default_pencil<void>(const Graph&);                                   \
  keywords Similarity default_kernel<void>(Geometry&);                                  \
  keywords Graph default_graph<void>(Geometry&, const KernelChoice&, const Neighbors&); \
  keywords std::vector<int> near_copies<void>(Geometry&);                               \
  keywords std::vector<int> default_labels<void>(const Embedding&);                     \
  keywords ChosenCount default_count<void>(const Counting&);
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_DEFAULTS_TEMPLATES)
