// Your own neighbour index, here hnswlib's, for the fit and for new points.

#include <hnswlib/hnswlib.h>

#include <iostream>
#include <random>
#include <spectral/spectral.hpp>
#include <sstream>

#include "support/check.hpp"

using namespace examples;
using Points = spectral::RowMatrix<float>;

namespace {

// Builds the index, and returns the search. Under `cosine` the points come at unit length, so the
// Euclidean index suits them too.
spectral::NeighborSearch<float> hnsw(const Eigen::Map<const Points>& points) {
  const auto metric = std::make_shared<hnswlib::L2Space>(points.cols());
  const auto index = std::make_shared<hnswlib::HierarchicalNSW<float>>(metric.get(), points.rows());
  for (Eigen::Index i = 0; i < points.rows(); ++i) index->addPoint(points.row(i).data(), i);
  index->setEf(64);
  return [metric, index](const float* query, int count) {
    std::vector<int> neighbors;
    for (auto found = index->searchKnn(query, count); !found.empty(); found.pop()) {
      neighbors.push_back(static_cast<int>(found.top().second));
    }
    return neighbors;
  };
}

// Row i lies near axis i % 4.
Points embeddings(int count, std::mt19937& random) {
  std::normal_distribution<float> noise(0, 0.1F);
  Points points(count, 32);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < 32; ++j) points(i, j) = noise(random) + (j == i % 4 ? 1.0F : 0.0F);
  }
  return points;
}

}  // namespace

int main() try {
  std::mt19937 random(1);
  const Points known = embeddings(1000, random);
  const auto model = spectral::SpectralClustering{}.fit_model(
      spectral::with_index(spectral::cosine(known), hnsw), 4);
  const double recall = model.result().report.recall;
  std::cout << "the index found " << 100 * recall << " % of the nearest neighbours\n";
  expect(recall > 0.9, "the index finds most neighbours");

  const Points fresh = embeddings(8, random);
  expect(model.predict(fresh) == std::vector{0, 1, 2, 3, 0, 1, 2, 3},
         "new points find their group");

  // A file holds the points but not the index, so loading builds it again.
  std::stringstream file;
  model.save(file);
  const auto loaded = spectral::Model<float>::load(file, {.index = hnsw});
  expect(loaded.predict(fresh) == model.predict(fresh), "the loaded model agrees");
} catch (const std::exception& error) {
  return failure(error);
}
