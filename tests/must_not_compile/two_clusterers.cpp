// error: more than one clusterer

#include <spectral/spectral.hpp>

spectral::SpectralClustering<spectral::KMeans, spectral::KMeans> pipeline;
