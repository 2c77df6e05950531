// error: spectral: not a policy

#include <spectral/spectral.hpp>

spectral::SpectralClustering<int> pipeline;
