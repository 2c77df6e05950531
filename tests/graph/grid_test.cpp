#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "textbook.hpp"

namespace spectral::test {

TEST_CASE("A grid joins adjacent cells, and the kernel weighs their difference") {
  for (GridGraph grid : {GridGraph{7}, GridGraph{1, 5}, GridGraph{5, 4}, GridGraph{4, 3, 5}}) {
    for (const bool diagonals : {false, true}) {
      CAPTURE(grid.width, grid.height, grid.depth, diagonals);
      grid.diagonals = diagonals;
      const int n = grid.width * grid.height * grid.depth;
      const Matrix places = tabulate(n, 3, [&](int i, int axis) {
        return std::array{i % grid.width, i / grid.width % grid.height,
                          i / (grid.width * grid.height)}[axis];
      });
      const Matrix adjacent =
          epsilon_graph(fixed_length(diagonals ? 1.8 : 1)).definition(euclidean_distances(places));
      const Matrix colors = integer_points(n, 3, 3);
      const DefinedKernel kernel = gaussian(fixed_length(2));

      CHECK(difference(dense(pipeline_of({kernel.policy, grid}).affinity(colors)),
                       adjacent.cwiseProduct(kernel.definition(euclidean_distances(colors)))) ==
            none);
    }
  }
}

TEST_CASE("Regions of one colour that do not touch are separate segments") {
  const Matrix stripes = tabulate(30 * 20, 1, [](int i, int) { return i % 30 / 10 == 1; });
  Labels expected(stripes.rows());
  for (int i = 0; i < stripes.rows(); ++i) expected[i] = i % 30 / 10;

  CHECK(SpectralClustering{GridGraph{.width = 30, .height = 20}}.fit(stripes, 3).labels ==
        expected);
}

TEST_CASE("A noisy disc is segmented at any contrast, and a hot pixel is no segment") {
  constexpr int side = 48;
  Labels inside(side * side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) inside[x + side * y] = std::hypot(x - 20, y - 25) < 13 ? 1 : 0;
  }
  Rng rng(1);
  Matrix image =
      tabulate(side * side, 1, [&](int i, int) { return inside[i] + 0.05 * rng.normal(); });
  image(3 * side + 40) = 5;

  for (const double contrast : {1e-3, 1.0, 255.0}) {
    CAPTURE(contrast);
    CHECK(adjusted_rand(SpectralClustering{GridGraph{side, side}}.fit(contrast * image, 2).labels,
                        inside) > 0.99);
  }
}

TEST_CASE("A ball is found in strong noise, in grey, in colour and in a volume") {
  for (const GridGraph grid :
       {GridGraph{64, 64}, GridGraph{18, 18, 18}, GridGraph{64, 64, 1, true}}) {
    for (const int channels : {1, 3}) {
      CAPTURE(grid.depth, grid.diagonals, channels);
      const int side = grid.width;
      Labels inside(side * side * grid.depth);
      for (int i = 0; i < std::ssize(inside); ++i) {
        const auto off = [&](int place) { return 1.0 * (place % side) / side - 0.45; };
        const double z = grid.depth > 1 ? off(i / side / side) : 0;
        inside[i] = std::hypot(off(i), off(i / side), z) < 0.35 ? 1 : 0;
      }
      Rng rng(1);
      const Matrix image = tabulate(std::ssize(inside), channels,
                                    [&](int i, int) { return inside[i] + 0.4 * rng.normal(); });

      CHECK(adjusted_rand(SpectralClustering{grid}.fit(image, 2).labels, inside) > 0.8);
    }
  }
}

TEST_CASE("The default kernel on a grid keeps to the caller's metric") {
  // The second channel has the stronger border, and the metric does not see it.
  Rng rng(1);
  const Matrix image = tabulate(20 * 20, 2, [&](int i, int channel) {
    return 0.01 * rng.normal() + (channel == 0 ? i / 200 : 9 * (i % 20 / 10));
  });
  const auto first_channel = [](const auto& a, const auto& b) { return std::abs(a[0] - b[0]); };

  CHECK(SpectralClustering{GridGraph{20, 20}}.fit(with_metric(image, first_channel), 2).labels ==
        groups_of({200, 200}));
}

TEST_CASE("A blank image is cut across its longer side") {
  const Matrix blank = Matrix::Zero(6 * 20, 3);

  CHECK(SpectralClustering{GridGraph{.width = 6, .height = 20}}.fit(blank, 2).labels ==
        groups_of({60, 60}));
}

TEST_CASE("A grid must have a cell for each row") {
  const Matrix pixels = normal_points(12, 1);

  CHECK_REJECTS("GridGraph is 5 x 2 x 1", SpectralClustering{GridGraph{5, 2}}.fit(pixels, 2));
  CHECK_REJECTS("GridGraph is -3 x -4 x 1", SpectralClustering{GridGraph{-3, -4}}.fit(pixels, 2));
  CHECK_REJECTS("each of the 12 rows", SpectralClustering<GridGraph>{}.fit(pixels, 2));
}

}  // namespace spectral::test
