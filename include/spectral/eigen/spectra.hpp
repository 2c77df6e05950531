#pragma once

// Includes Spectra, for eigen/lanczos.hpp alone.

#include <Eigen/Core>

#if __has_include(<Spectra/Util/Version.h>)
#include <Spectra/Util/Version.h>
#endif
#if !defined(SPECTRA_VERSION) || SPECTRA_VERSION < 10001
#error "spectral needs Spectra 1.0.1 or later, and found an older one or none"
#include <spectral needs a newer Spectra>  // a missing header is the only error that stops a compiler
#endif

// Spectra takes its matrices to be column-major without saying so. Within its namespace they stay
// so.
#ifdef EIGEN_DEFAULT_TO_ROW_MAJOR
namespace Spectra::Eigen {  // NOLINT(readability-identifier-naming)
using namespace ::Eigen;
template <class Scalar, int Rows, int Cols,
          int Order = Rows == 1 && Cols != 1 ? RowMajor : ColMajor>
using Matrix = ::Eigen::Matrix<Scalar, Rows, Cols, Order>;
}  // namespace Spectra::Eigen
#endif

#include <Spectra/SymEigsSolver.h>
