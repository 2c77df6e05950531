#pragma once

#include "spectral/core/precompiled.hpp"
#include "spectral/space/data.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_SPACE_TEMPLATES_FOR(keywords, Scalar)                                             \
  keywords Source open_points(const Dense<Scalar>&, Frame, const SpaceMaker<Scalar>&, bool, Run&); \
  keywords Source open_sparse<Scalar>(const SparseEntries&, Scaling, Run&);                        \
  keywords Source open_similarities(const Dense<Scalar>&, Run&);                                   \
  keywords Source open_distances(const Dense<Scalar>&, Run&);                                      \
  keywords std::shared_ptr<const Space> sparse_space(Sparse<Scalar>, Array<int>, Run&);            \
  keywords std::shared_ptr<const Space> euclidean_space(Dense<Scalar>, Array<int>, Order, Run&);   \
  keywords std::shared_ptr<const Space> manhattan_space(Dense<Scalar>, Array<int>, Run&);

#define SPECTRAL_SPACE_TEMPLATES(keywords)      \
  SPECTRAL_SPACE_TEMPLATES_FOR(keywords, float) \
  SPECTRAL_SPACE_TEMPLATES_FOR(keywords, double)
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_SPACE_TEMPLATES)
