#pragma once

#include "spectral/bipartite/fit.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_BIPARTITE_TEMPLATES(keywords)                                        \
  keywords BipartiteResult<float> fit_table(const MatrixLines&, const Recipe&, bool,  \
                                            const ClusterCount&, const Options&);     \
  keywords BipartiteResult<double> fit_table(const MatrixLines&, const Recipe&, bool, \
                                             const ClusterCount&, const Options&);
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_BIPARTITE_TEMPLATES)
