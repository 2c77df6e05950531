#include <iostream>
#include <spectral/spectral.hpp>

int main() {
  const Eigen::MatrixXd X{{0, 0}, {0, 1}, {1, 0}, {8, 8}, {8, 9}, {9, 8}};  // a point per row

  const auto result = spectral::SpectralClustering{}.fit(X, 2);
  for (const int label : result.labels) std::cout << label << ' ';  // 0 0 0 1 1 1
  std::cout << '\n';
}
