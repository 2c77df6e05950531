#pragma once

#include "spectral/core/precompiled.hpp"
#include "spectral/pipeline/fit.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_PIPELINE_TEMPLATES_FOR(keywords, Scalar)                                        \
  keywords Decomposition decompose(const Data<Scalar>&, const Recipe&, const ClusterCount&,      \
                                   Spacing*, Run&);                                              \
  keywords Result<Scalar> finish_fit(Decomposition, const Recipe&, const ClusterCount&, Run&);   \
  keywords Eigen::SparseMatrix<Scalar> affinity_of(const Data<Scalar>&, const Recipe&,           \
                                                   const Options&);                              \
  keywords Result<Scalar> labeled(const Decomposition&, const ClusterCount&, const ChosenCount&, \
                                  const ClustererStep&, Run&);

#define SPECTRAL_PIPELINE_TEMPLATES(keywords)                                                    \
  SPECTRAL_PIPELINE_TEMPLATES_FOR(keywords, float)                                               \
  SPECTRAL_PIPELINE_TEMPLATES_FOR(keywords, double)                                              \
  keywords Decomposition decompose<void>(const MatrixLines&, const Recipe&, const ClusterCount&, \
                                         Run&);
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_PIPELINE_TEMPLATES)
