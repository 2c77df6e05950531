// error: more than one graph

#include <spectral/spectral.hpp>

spectral::SpectralClustering<spectral::KnnGraph, spectral::Gaussian, spectral::FullGraph> pipeline;
