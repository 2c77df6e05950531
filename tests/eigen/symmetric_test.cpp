#include <Eigen/Eigenvalues>

#include "checks.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

TEST_CASE("The dense solver agrees with Eigen's, on repeated and graded eigenvalues too") {
  const Matrix noise = normal_points(70, 70);
  const Options options{.threads = 2};
  Run run(options);
  for (const Matrix& matrix : std::vector<Matrix>{
           isolated(1), isolated(9), clique(2), clique(45), path(33), star(40), hypercube(6),
           cycle(400), ring_of_cliques(9, 5, 1e-13), reweighted(clique(50), 1e-30),
           tabulate(70, 70, [&](int i, int j) { return 1e200 * noise(i, j) * noise(j, i); }),
           tabulate(70, 70, [&](int i, int j) {
    return (noise(i, j) + noise(j, i)) * std::pow(0.5, 2 * (140 - i - j));
  })}) {
    const Index n = matrix.rows();
    const Index count = n - n / 3;
    const auto found = detail::symmetric_eigen(RowMatrix<double>(matrix), count, run);
    const Eigen::VectorXd values =
        Eigen::SelfAdjointEigenSolver<Matrix>(matrix, Eigen::EigenvaluesOnly).eigenvalues();
    const Tolerance rounding{0, 1e-13 * std::max(-values[0], values[n - 1])};
    const Matrix vectors = found.vectors;
    const Matrix scaled =
        tabulate(n, count, [&](int i, int j) { return vectors(i, j) * values[j]; });

    CAPTURE(n);
    CHECK(difference(found.values, values.head(count), rounding) == none);
    CHECK(difference(matrix * vectors, scaled, rounding) == none);
    CHECK(difference(vectors.transpose() * vectors, Matrix::Identity(count, count), {0, 1e-13}) ==
          none);
  }
}

}  // namespace spectral::test
