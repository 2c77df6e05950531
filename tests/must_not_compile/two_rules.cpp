// error: more than one rule for k

#include <spectral/spectral.hpp>

spectral::SpectralClustering<spectral::AutoK, spectral::Eigengap> pipeline;
