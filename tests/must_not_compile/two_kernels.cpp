// error: more than one kernel

#include <spectral/spectral.hpp>

spectral::SpectralClustering pipeline{spectral::Gaussian{}, spectral::Exponential{}};
