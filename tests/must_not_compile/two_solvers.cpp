// error: more than one solver

#include <spectral/spectral.hpp>

spectral::SpectralClustering<spectral::DenseSolver, spectral::LanczosSolver> pipeline;
