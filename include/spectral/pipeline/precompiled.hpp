#pragma once

// The heavy templates. With SPECTRAL_PRECOMPILED they are compiled in only one translation unit:
// the one that includes spectral/instantiate.hpp.

#include "spectral/pipeline/embed.hpp"
#include "spectral/pipeline/label.hpp"
#include "spectral/pipeline/predict.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_TEMPLATES_FOR(keywords, Scalar)                                                   \
  keywords Source open_points(const Dense<Scalar>&, Scaling, const SpaceMaker<Scalar>&, bool,      \
                              Run&);                                                               \
  keywords std::shared_ptr<const Space> euclidean_space(Dense<Scalar>, Array<int>, Run&);          \
  keywords std::shared_ptr<const Space> manhattan_space(Dense<Scalar>, Array<int>, Run&);          \
  keywords Embedded embed_points(const Data<Scalar>&, const Recipe&, const ClusterCount&,          \
                                 const Options&, Spacing*);                                        \
  keywords Embedded embed_affinity<Scalar>(const MatrixLines&, const Recipe&, const ClusterCount&, \
                                           const Options&);                                        \
  keywords Eigen::SparseMatrix<Scalar> affinity_of(const Data<Scalar>&, const Recipe&,             \
                                                   const Options&);                                \
  keywords Result<Scalar> label_embedded(const Embedded&, const ClusterCount&,                     \
                                         const ClustererStep&, const Options&);                    \
  keywords Prediction predict(const Trained<Scalar>&, const Dense<Scalar>&, const Options&);       \
  keywords std::optional<Modes> chebyshev_modes<Scalar>(const Operator&, const Goal&, int, Run&);  \
  keywords std::optional<Modes> multilevel_modes<Scalar>(const Hierarchy&, const Goal&, int,       \
                                                         Run&);                                    \
  keywords void multiply(const Strided<Scalar>&, const Scalar*, Scalar*, Index);

#define SPECTRAL_TEMPLATES(keywords)                                                            \
  namespace spectral::detail {                                                                  \
  SPECTRAL_TEMPLATES_FOR(keywords, float)                                                       \
  SPECTRAL_TEMPLATES_FOR(keywords, double)                                                      \
  keywords SymmetricEigen<double> symmetric_eigen(const RowMatrix<double>&);                    \
  keywords std::optional<Modes> lanczos_modes<double>(const Operator&, const Goal&, int, Run&); \
  }
// NOLINTEND(bugprone-macro-parentheses)

#ifdef SPECTRAL_PRECOMPILED
SPECTRAL_TEMPLATES(extern template)
#endif
