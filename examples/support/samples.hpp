#pragma once

// Generated data with known groups. A seed gives the same sample with any standard library.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/image.hpp"
#include "support/network.hpp"
#include "support/table.hpp"

namespace examples {

template <class Data>
struct Sample {
  Data data;
  std::vector<int> truth{};
};

/// Two moons, the lower one denser, and a sparse Gaussian cloud (von Luxburg 2007, figure 3).
Sample<Table<double>> moons_and_cloud(std::size_t points = 600, std::uint64_t seed = 1);

/// 200 points on a line, from Gaussians at 2, 4, 6 and 8 (von Luxburg 2007, figure 1).
Sample<Table<double>> four_gaussians(double deviation);

/// Round groups in the plane: `pairs` of them, each pair far from the others.
Sample<Table<double>> paired_blobs(int pairs, std::size_t points, std::uint64_t seed = 1);

/// Speaker embeddings in 192 dimensions, in time order, for speakers who take turns.
Sample<Table<float>> conversation(int speakers, std::size_t segments);

/// Groups of equal size. Each vertex starts `inside` links within its group and one to any vertex.
Sample<Network> planted_communities(int groups, int size, int inside);

/// A noisy, shaded picture with five regions: sky, sun, mountain, meadow and lake.
Sample<Image> landscape(int width, int height);

}  // namespace examples
