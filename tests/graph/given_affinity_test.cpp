#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {

namespace {

/// What the library read from an affinity, seen through L = D - W.
template <class Affinity>
Matrix weights_read_from(const Affinity& affinity) {
  Matrix weights = -dense(UnnormalizedLaplacian{}.matrix(affinity));
  weights.diagonal().setZero();
  return weights;
}

template <class Affinity>
void check_reads_as_barbell(const Affinity& affinity) {
  CHECK(difference(weights_read_from(affinity), barbell()) == none);
  CHECK(SpectralClustering{}.fit_affinity(affinity, 2).labels == groups_of({20, 20}));
}

}  // namespace

TEST_CASE("A dense affinity may have any order, type or form") {
  const Matrix w = barbell();
  const Matrix padded = disjoint({clique(3), w});

  check_reads_as_barbell(w);
  check_reads_as_barbell(RowMatrix<float>(w.cast<float>()));
  check_reads_as_barbell(Eigen::MatrixXi(w.cast<int>()));
  check_reads_as_barbell(padded.bottomRightCorner(40, 40));
  check_reads_as_barbell((w + w) / 2);
}

TEST_CASE("A sparse affinity may have any order, index width or form") {
  const Eigen::SparseMatrix<double> w = barbell().sparseView();
  Eigen::SparseMatrix<double> uncompressed = w;
  uncompressed.reserve(Eigen::VectorXi::Constant(40, 3));
  uncompressed.insert(5, 30) = 0;

  check_reads_as_barbell(w);
  check_reads_as_barbell(uncompressed);
  check_reads_as_barbell(
      Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t>(w.cast<float>()));
  check_reads_as_barbell(Eigen::Map<const Eigen::SparseMatrix<double>>(
      40, 40, w.nonZeros(), w.outerIndexPtr(), w.innerIndexPtr(), w.valuePtr()));
  check_reads_as_barbell(1.0 * w);
}

TEST_CASE("The diagonal of an affinity is ignored") {
  check_reads_as_barbell(Matrix(barbell() + 1000 * Matrix::Identity(40, 40)));
}

TEST_CASE("The scale of an affinity does not matter") {
  const Matrix graph = planted({100, 100}, 0.3, 0.01);
  for (const Solver solver : all_solvers()) {
    const Options options{.tolerance = 1e-8, .solver = solver};
    const Eigen::VectorXd plain = SpectralClustering{}.fit_affinity(graph, 2, options).eigenvalues;
    for (const double scale : {1e-200, 1e-14, 1e200}) {
      CAPTURE(name(solver), scale);
      const auto result = SpectralClustering{}.fit_affinity(Matrix(scale * graph), 2, options);
      CHECK(result.labels == groups_of({100, 100}));
      CHECK(difference(result.eigenvalues, plain, {1e-7, 1e-12}) == none);
    }
  }
}

TEST_CASE("Mirror entries that differ by rounding are averaged") {
  for (const Matrix& exact : {clique(6), path(6)}) {
    Matrix given = exact;
    given(1, 2) += 2e-7;
    Matrix mean = exact;
    join(mean, 1, 2, 1 + 1e-7);

    CHECK(difference(weights_read_from(given), mean) == none);
  }
}

TEST_CASE("Fitting a pipeline's affinity gives the spectrum of fitting its points") {
  const Matrix points = blobs({60, 60, 60}, {.apart = 4});
  const SpectralClustering pipeline{Gaussian{}, KnnGraph{}, RandomWalkLaplacian{}, PivotedQr{}};
  const auto direct = pipeline.fit(points, 3, {.tolerance = 1e-8});
  const auto in_two_steps =
      pipeline.fit_affinity(pipeline.affinity(points), 3, {.tolerance = 1e-8});

  CHECK(in_two_steps.labels == direct.labels);
  CHECK(difference(in_two_steps.eigenvalues, direct.eigenvalues, {1e-7, 1e-12}) == none);
}

TEST_CASE("A bad entry of an affinity is named, however the matrix is stored") {
  const auto check_entry = [](int i, int j, double value, const std::string& message) {
    Matrix w = path(6);
    w(i, j) = value;
    Eigen::SparseMatrix<double> sparse = path(6).sparseView();
    sparse.coeffRef(i, j) = value;
    CHECK_REJECTS(message, SpectralClustering{}.fit_affinity(w, 2));
    CHECK_REJECTS(message, SpectralClustering{}.fit_affinity(RowMatrix<double>(w), 2));
    CHECK_REJECTS(message, SpectralClustering{}.fit_affinity(sparse, 2));
  };

  check_entry(1, 4, -0.5, "affinity (1, 4) is -0.5");
  check_entry(4, 1, not_a_number, "affinity (4, 1) is nan");
  check_entry(2, 2, infinity, "affinity (2, 2) is inf");
  check_entry(2, 3, 1e300, "affinity (2, 3) is 1e+300");
  check_entry(2, 3, 1.5, "affinity (2, 3) is 1.5 but (3, 2) is 1; the matrix must be symmetric");
  check_entry(5, 0, 2, "(5, 0) is 2");
}

TEST_CASE("An affinity of a bad shape or scale is refused") {
  CHECK_REJECTS("the affinity is 3 x 4; it must be square",
                SpectralClustering{}.fit_affinity(uniform_points(3, 4), 2));
  CHECK_REJECTS("0 rows", SpectralClustering{}.fit_affinity(Matrix(), 1));
  CHECK_REJECTS("scale it to at least 1e-280",
                SpectralClustering{}.fit_affinity(Matrix(1e-300 * path(4)), 2));
}

}  // namespace spectral::test
