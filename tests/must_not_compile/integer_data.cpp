// error: the data must be float or double

#include <spectral/spectral.hpp>

auto result = spectral::SpectralClustering{}.fit(Eigen::MatrixXi(10, 2), 2);
