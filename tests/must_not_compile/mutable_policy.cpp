// error: spectral: not a policy

#include <spectral/spectral.hpp>

struct Kernel {
  double weight(double distance);  // not const
};

spectral::SpectralClustering pipeline{Kernel{}};
