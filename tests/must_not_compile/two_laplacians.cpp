// error: more than one Laplacian

#include <spectral/spectral.hpp>

spectral::SpectralClustering<spectral::SymmetricLaplacian, spectral::RandomWalkLaplacian> pipeline;
