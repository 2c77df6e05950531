// error: needs Spectra 1.0.1 or later
// flags: -DSPECTRA_VERSION_H -DSPECTRA_VERSION=900

#include <spectral/eigen/lanczos.hpp>
