#pragma once

#include "spectral/core/precompiled.hpp"
#include "spectral/eigen/solve.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_EIGEN_TEMPLATES(keywords)                                                \
  keywords SymmetricEigen<double> symmetric_eigen(const RowMatrix<double>&, Index, Run&); \
  keywords const Hierarchy& Methods::levels<void>();                                      \
  keywords void Methods::attempt<void>(Solver, int);                                      \
  keywords Eigenpairs lowest_eigenpairs<void>(const Eigenproblem&, Callback<void(Methods&)>);
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_EIGEN_TEMPLATES)
