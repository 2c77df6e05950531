#include <spectral/space/tree/kd_space.hpp>

#include "catch.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

using PlaneSpace = detail::KdSpace<double, 2, detail::EuclideanNorm>;

/// Compares the searches of a forest with those that any space has by brute force.
void check_forest(const RowMatrix<double>& points) {
  constexpr int count = 7;
  const Options options{.threads = 2};
  Run run(options);
  const detail::Array<int> all = detail::sequence(points.rows());
  const PlaneSpace space(detail::dense_view(points), all, run);
  const detail::Array<int> sample = detail::Random(1).sample(points.rows(), 300);
  const NeighborTable truth =
      space.Space::nearest_among(all, sample, count + 1, detail::unlimited, run);
  const NeighborTable own = space.nearest(count, run);
  const NeighborTable asked =
      space.search(space.points(), sample, count + 1, detail::unlimited, true, run);
  int wrong = 0;
  for (Index s = 0; s < sample.size(); ++s) {
    const Span<int> expected = truth.neighbors(s);
    wrong += !std::equal(expected.begin(), expected.end(), asked.neighbors(s).begin());
    wrong += !std::equal(expected.begin() + 1, expected.end(), own.neighbors(sample[s]).begin());
    space.within(truth.distances(s)[count], {&sample[s], 1},
                 [&](int, Span<const int> found, Span<const double>) {
      for (const int j : expected.slice(1, count + 1)) {
        wrong += std::count(found.begin(), found.end(), j) != 1;
      }
    }, run);
  }
  CHECK(wrong == 0);
}

}  // namespace

TEST_CASE("A forest of kd-trees finds neighbours across the borders of its regions") {
  check_forest(normal_points(10000, 2));
  check_forest(lattice(10000, 2));

  // Most points share the coordinate that is split first, which leaves regions empty.
  Matrix comb = uniform_points(10000, 2);
  comb.col(0).head(8000).setZero();
  comb.col(0) *= 1000;
  comb.row(0).setConstant(9.97e36);
  check_forest(comb);
}

}  // namespace spectral::test
