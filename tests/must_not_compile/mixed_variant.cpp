// error: spectral: not a policy

#include <spectral/spectral.hpp>

spectral::SpectralClustering<std::variant<spectral::Gaussian, spectral::KnnGraph>> pipeline;
