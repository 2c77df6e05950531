#include <atomic>

#include "checks.hpp"
#include "points.hpp"
#include "textbook.hpp"

namespace spectral::test {

namespace {

/// A graph that shows both the neighbours and their distances.
template <class Points>
Matrix graph_on(const Points& points) {
  return dense(
      SpectralClustering{KnnGraph{5, Symmetry::mean}, Exponential{.sigma = 3}}.affinity(points));
}

/// The lists that a caller's own index would give. Each is in descending order of distance.
Data<double> lists_for(const Matrix& distance, int count, bool with_self) {
  const Matrix indices = tabulate(distance.rows(), count + (with_self ? 1 : 0), [&](int i, int t) {
    return t < count ? nearest_to(i, distance, count - t).back() : i;
  });
  return neighbor_lists(indices.cast<std::int64_t>(),
                        tabulate(indices.rows(), indices.cols(), [&](int i, int t) {
    return distance(i, static_cast<Index>(indices(i, t)));
  }));
}

}  // namespace

TEST_CASE("Points may be any dense matrix, map, block or expression") {
  for (const int dimensions : {1, 3, 20}) {
    CAPTURE(dimensions);
    const Matrix points = normal_points(40, dimensions);
    const Matrix expected = textbook_affinity(
        euclidean_distances(points), exponential(fixed_length(3)), knn_graph(5, Symmetry::mean));
    const Matrix columns = points.transpose();
    const Matrix framed = tabulate(42, dimensions + 1, [&](int i, int j) {
      return i >= 2 && j >= 1 ? points(i - 2, j - 1) : not_a_number;
    });

    // Records with a gap after every coordinate, and three more at their end.
    const int record = 2 * dimensions + 3;
    std::vector<double> buffer(40 * record, not_a_number);
    using Steps = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    Eigen::Map<RowMatrix<double>, 0, Steps> strided(buffer.data(), 40, dimensions,
                                                    Steps(record, 2));
    strided = points;

    CHECK(difference(graph_on(points), expected) == none);
    CHECK(difference(graph_on(RowMatrix<double>(points)), expected) == none);
    CHECK(difference(graph_on(strided), expected) == none);
    CHECK(difference(graph_on(framed.bottomRightCorner(40, dimensions)), expected) == none);
    CHECK(difference(graph_on(columns.transpose()), expected) == none);
    CHECK(difference(graph_on(points.array()), expected) == none);
    CHECK(difference(graph_on(0.5 * (points + points)), expected) == none);
  }
}

TEST_CASE("A vector is points on a line, and float data gives float results") {
  const Eigen::VectorXf values{{0, 1, 2, 10, 11, 12}};
  const Result<float> result = SpectralClustering{}.fit(values, 2);

  CHECK(result.labels == groups_of({3, 3}));
}

TEST_CASE("Data owns a temporary matrix, and its metric can be chosen at run time") {
  const std::vector<Data<double>> choices{euclidean(voices({20, 20})), cosine(voices({20, 20})),
                                          manhattan(voices({20, 20})),
                                          distances(euclidean_distances(voices({20, 20})))};
  for (const Data<double>& data : choices)
    CHECK(SpectralClustering{}.fit(data, 2).labels == groups_of({20, 20}));
}

TEST_CASE("The search calls a metric once for each pair, whatever the thread count") {
  for (const int n : {2, 64, 65, 200, 1100}) {
    const Matrix points = integer_points(n, 12, 4);
    std::atomic<int> calls = 0;
    const auto metric = [&](const auto& a, const auto& b) { return ++calls, (a - b).norm(); };
    const SpectralClustering pipeline{Unweighted{}, KnnGraph{.neighbors = std::min(5, n - 1)}};

    CHECK(difference(dense(pipeline.affinity(with_metric(points, metric), {.threads = 2})),
                     dense(pipeline.affinity(points))) == none);
    CHECK(calls == n * (n - 1) / 2);
  }
}

TEST_CASE("A distance matrix or a metric gives the same graphs as the points") {
  const Matrix points = integer_points(80, 3, 5);
  const Matrix distance = euclidean_distances(points);
  const auto metric = [](const auto& a, const auto& b) { return (a - b).norm(); };
  for (const DefinedGraph& graph :
       {knn_graph(), mutual_knn_graph(), epsilon_graph(), full_graph()}) {
    CAPTURE(graph.name);
    const auto pipeline = pipeline_of({Gaussian{}, graph.policy});
    const Matrix expected = textbook_affinity(distance, gaussian(), graph);

    CHECK(difference(dense(pipeline.affinity(distances(distance))), expected) == none);
    CHECK(difference(dense(pipeline.affinity(with_metric(points, metric))), expected) == none);
  }
}

TEST_CASE("Neighbour lists may be in any order, and may hold the point itself") {
  const Matrix points = blobs({30, 30});
  const Matrix distance = euclidean_distances(points);
  for (const bool with_self : {false, true}) {
    CAPTURE(with_self);
    const Data<double> lists = lists_for(distance, 12, with_self);

    CHECK(difference(graph_on(lists), graph_on(points)) == none);
    CHECK(SpectralClustering{}.fit(lists, 2).labels == groups_of({30, 30}));
  }
}

TEST_CASE("The cosine separates groups whose similarities are negative") {
  Matrix points = voices({30, 30});
  points.rowwise() -= Eigen::RowVectorXd(points.colwise().mean());

  CHECK(SpectralClustering{}.fit(cosine(points), 2).labels == groups_of({30, 30}));
}

TEST_CASE("The cosine separates two rays, whatever the radii") {
  for (const double jitter : {0.0, 0.01}) {
    CAPTURE(jitter);
    Rng rng(1);
    Matrix points(200, 2);
    for (int i = 0; i < 200; ++i) {
      const double angle = (i < 100 ? 0.4 : 0.7) + jitter * rng.normal();
      points.row(i) =
          std::exp(10 * rng.uniform() - 5) * Eigen::RowVector2d(std::cos(angle), std::sin(angle));
    }
    CHECK(SpectralClustering{}.fit(cosine(points), 2).labels == groups_of({100, 100}));
  }
}

TEST_CASE("A coordinate that is not finite is named") {
  for (const int dimensions : {3, 30}) {
    for (const double value : {not_a_number, infinity, -infinity}) {
      Matrix points = normal_points(3000, dimensions);
      points(2718, 2) = value;
      const std::string message = concat("row 2718, column 2 is ", value);

      CHECK_REJECTS(message, SpectralClustering{}.fit(points, 2));
      CHECK_REJECTS(message, SpectralClustering{}.fit(points.cast<float>(), 2));
      CHECK_REJECTS(message, SpectralClustering{}.fit(cosine(points), 2));
      CHECK_REJECTS(message, SpectralClustering{}.affinity(manhattan(points)));
    }
  }
}

TEST_CASE("Points that cannot be measured are refused") {
  const SpectralClustering pipeline;

  CHECK_REJECTS("0 rows", pipeline.fit(Matrix(0, 2), 1));
  CHECK_REJECTS("0 columns", pipeline.fit(Matrix(5, 0), 1));
  CHECK_REJECTS("the largest coordinate is 1e+305", pipeline.fit(on_a_line({0, 1e305}), 1));
  CHECK_REJECTS("the largest coordinate is 1e-305", pipeline.fit(on_a_line({0, 1e-305}), 1));
  CHECK_REJECTS("row 1 is zero", pipeline.fit(cosine(Matrix{{1, 2}, {0, 0}, {3, 1}}), 2));
  for (const double value : {-1.0, not_a_number, infinity}) {
    const auto metric = [=](const auto&, const auto&) { return value; };
    CHECK_REJECTS(concat("the metric gave ", value, " for rows"),
                  pipeline.fit(with_metric(lattice(4, 1), metric), 2));
  }
}

TEST_CASE("A bad distance matrix is refused") {
  const auto fit_with_entry = [](int i, int j, double value) {
    Matrix distance = euclidean_distances(lattice(5, 1));
    distance(i, j) = value;
    return SpectralClustering{}.fit(distances(distance), 2);
  };

  CHECK_REJECTS("distance (1, 3) is -2", fit_with_entry(1, 3, -2));
  CHECK_REJECTS("distance (3, 1) is nan", fit_with_entry(3, 1, not_a_number));
  CHECK_REJECTS("distance (3, 1) is 2 but (1, 3) is 7", fit_with_entry(1, 3, 7));
  CHECK_REJECTS("distance (2, 2) is 1; it must be 0", fit_with_entry(2, 2, 1));
  CHECK_REJECTS("is 3 x 4; it must be square",
                SpectralClustering{}.fit(distances(uniform_points(3, 4)), 2));
}

TEST_CASE("Bad neighbour lists are refused") {
  const auto fit_lists = [](const Eigen::MatrixXi& indices, const Matrix& lengths,
                            const AnyGraph& graph = {}) {
    return pipeline_of({.graph = graph}).fit(neighbor_lists(indices, lengths), 2);
  };
  const Eigen::MatrixXi good{{1, 2}, {0, 2}, {0, 1}};
  const Matrix ones = Matrix::Ones(3, 2);

  CHECK_REJECTS("are 3 x 2 but their distances are 3 x 1", fit_lists(good, Matrix::Ones(3, 1)));
  CHECK_REJECTS("row 1 lists neighbour 3",
                fit_lists(Eigen::MatrixXi{{1, 2}, {0, 3}, {0, 1}}, ones));
  CHECK_REJECTS("row 2 lists neighbour -1",
                fit_lists(Eigen::MatrixXi{{1, 2}, {0, 2}, {0, -1}}, ones));
  CHECK_REJECTS("row 0 lists neighbour 1 twice",
                fit_lists(Eigen::MatrixXi{{1, 1}, {0, 2}, {0, 1}}, ones));
  CHECK_REJECTS("row 1 lists distance -4", fit_lists(good, Matrix{{1, 1}, {-4, 1}, {1, 1}}));
  CHECK_REJECTS("no other point", fit_lists(lattice(3, 1).cast<int>(), Matrix::Zero(3, 1)));
  CHECK_REJECTS("use a kNN graph", fit_lists(good, ones, FullGraph{}));
  CHECK_REJECTS("use a kNN graph", fit_lists(good, ones, EpsilonGraph{.radius = 1}));
}

}  // namespace spectral::test
