#include "checks.hpp"
#include "points.hpp"
#include "recorded_neighbors.hpp"
#include "textbook.hpp"

namespace spectral::test {

namespace {

using Layout = std::function<Matrix(int count, int dimensions)>;

template <class Scalar>
void check_neighbors(const Data<Scalar>& data, const Matrix& distance) {
  constexpr int count = 9;
  Matrix indices(distance.rows(), count);
  Matrix lengths(distance.rows(), count);
  for (int i = 0; i < distance.rows(); ++i) {
    const std::vector<int> nearest = nearest_to(i, distance, count);
    for (int t = 0; t < count; ++t) {
      indices(i, t) = nearest[t];
      lengths(i, t) = distance(i, nearest[t]);
    }
  }
  const RecordedNeighbors found = record_neighbors(data, count, {.search = Search::exact});
  CHECK(difference(found.indices, indices) == none);
  CHECK(difference(found.lengths, lengths, {1e-12, 0}) == none);
  CHECK(found.report.search == Search::exact);
  CHECK(found.report.recall == 1);

  const double radius =
      SpectralClustering<EpsilonGraph>{}.embed(data, 1).report().radius.value_or(0);
  CHECK(radius == Approx(tree_length().definition(distance)).epsilon(1e-12));
}

/// Neighbours, and the spanning tree built on them, in the trees' dimensions and beyond.
template <class Scalar = double>
void check_in_all_dimensions(const Layout& layout) {
  for (const int dimensions : {1, 2, 3, 6, 20, 200}) {
    CAPTURE(dimensions);
    const RowMatrix<Scalar> points = layout(400, dimensions).cast<Scalar>();
    check_neighbors(euclidean(points), euclidean_distances(points.template cast<double>()));
  }
}

}  // namespace

TEST_CASE("Search matches brute force on random points") {
  const Layout layout = [](int n, int dimensions) { return normal_points(n, dimensions); };
  check_in_all_dimensions<double>(layout);
  check_in_all_dimensions<float>(layout);
}

TEST_CASE("Search gives ties to the lower row") {
  check_in_all_dimensions([](int n, int dimensions) {
    return select_rows(lattice(n, dimensions), Rng(1).permutation(n));
  });
  check_in_all_dimensions([](int n, int dimensions) { return integer_points(n, dimensions, 3); });
}

TEST_CASE("Search copes with all distances being equal") {
  const Matrix simplex = Matrix::Identity(200, 200);
  check_neighbors(euclidean(simplex), euclidean_distances(simplex));
}

TEST_CASE("Search lists a point's copies first, and never the point itself") {
  for (const int copies : {4, 25, 400}) {
    CAPTURE(copies);
    check_in_all_dimensions([=](int n, int dimensions) {
      return select_rows(repeated(normal_points(n / copies, dimensions), copies),
                         Rng(1).permutation(n));
    });
  }
}

TEST_CASE("Search resolves tight clusters that lie far apart") {
  check_in_all_dimensions(
      [](int n, int dimensions) { return blobs({n / 2, n / 2 - 5, 5}, {dimensions, 1e6}); });
}

TEST_CASE("Search resolves points far from the origin") {
  check_in_all_dimensions<double>(
      [](int n, int dimensions) { return Matrix(normal_points(n, dimensions).array() + 1e12); });
  check_in_all_dimensions<float>(
      [](int n, int dimensions) { return Matrix(normal_points(n, dimensions).array() - 1e5); });
}

TEST_CASE("Search works where squares would overflow or underflow") {
  for (const double sign : {-1, 1}) {
    CAPTURE(sign);
    check_in_all_dimensions<double>([=](int n, int dimensions) {
      return Matrix(std::pow(1e250, sign) * normal_points(n, dimensions));
    });
    check_in_all_dimensions<float>([=](int n, int dimensions) {
      return Matrix(std::pow(1e30, sign) * normal_points(n, dimensions));
    });
  }
}

TEST_CASE("Search resolves points at every scale at once") {
  check_in_all_dimensions([](int n, int dimensions) {
    Rng rng(1);
    return tabulate(n, dimensions, [&](int i, int) { return std::pow(0.9, i) * rng.normal(); });
  });
}

TEST_CASE("Search matches brute force under the other metrics") {
  for (const int dimensions : {1, 2, 3, 6, 20}) {
    for (const Matrix& points :
         {normal_points(200, dimensions), integer_points(200, dimensions, 5)}) {
      CAPTURE(dimensions);
      const Matrix distance = manhattan_distances(points);
      check_neighbors(manhattan(points), distance);
      check_neighbors(distances(distance), distance);
      check_neighbors(with_metric(points, [](const auto& a,
                                             const auto& b) { return (a - b).cwiseAbs().sum(); }),
                      distance);
    }
  }
  for (const int dimensions : {3, 20}) {
    const Matrix points = normal_points(200, dimensions);
    check_neighbors(cosine(points), euclidean_distances(points.rowwise().normalized()));
  }
}

}  // namespace spectral::test
