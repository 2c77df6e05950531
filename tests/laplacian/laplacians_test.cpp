#include "checks.hpp"
#include "dense_oracle.hpp"
#include "graphs.hpp"
#include "points.hpp"

namespace spectral::test {

TEST_CASE("Each Laplacian's matrix is the textbook's") {
  const Matrix w = reweighted(planted({30}, 0.4, 0), 0.01);
  const Eigen::VectorXd d = w.rowwise().sum();
  const auto identity_minus = [&](const auto& entry) {
    return tabulate(30, 30, [&](int i, int j) { return i == j ? 1 : -entry(i, j); });
  };
  const auto regularized = [&](double tau) {
    return identity_minus(
        [&](int i, int j) { return w(i, j) / std::sqrt((d[i] + tau) * (d[j] + tau)); });
  };

  CHECK(difference(dense(UnnormalizedLaplacian{}.matrix(w)), Matrix(d.asDiagonal()) - w) == none);
  CHECK(difference(dense(RandomWalkLaplacian{}.matrix(w)),
                   identity_minus([&](int i, int j) { return w(i, j) / d[i]; })) == none);
  CHECK(difference(dense(SymmetricLaplacian{}.matrix(w)), regularized(0)) == none);
  CHECK(difference(dense(RegularizedLaplacian{.tau = 3}.matrix(w)), regularized(3)) == none);
  CHECK(difference(dense(RegularizedLaplacian{}.matrix(w)), regularized(d.mean())) == none);
}

TEST_CASE("A Laplacian's matrix keeps the affinity's precision and sparsity") {
  const Eigen::SparseMatrix<float> w = path(50).cast<float>().sparseView();
  const Eigen::SparseMatrix<float> laplacian = SymmetricLaplacian{}.matrix(w);

  CHECK(laplacian.nonZeros() == w.nonZeros() + 50);
  CHECK(difference(dense(laplacian), dense(SymmetricLaplacian{}.matrix(path(50))),
                   {.relative = 1e-6}) == none);
}

TEST_CASE("An isolated vertex has a zero row in the normalised Laplacians") {
  const Matrix w = disjoint({clique(2), isolated(1)});
  const Matrix expected{{1, -1, 0}, {-1, 1, 0}, {0, 0, 0}};

  CHECK(difference(dense(SymmetricLaplacian{}.matrix(w)), expected) == none);
  CHECK(difference(dense(RandomWalkLaplacian{}.matrix(w)), expected) == none);
}

TEST_CASE("The rows clustered are the eigenvectors' own, or for L_sym those scaled to length 1") {
  const Matrix graph = planted({20, 30, 25}, 0.5, 0.05);
  for (const AnyLaplacian& laplacian : textbook_laplacians()) {
    CAPTURE(policy_name(laplacian));
    const auto spectrum = pipeline_of({.laplacian = laplacian}).embed_affinity(graph, 3);
    Matrix expected = spectrum.eigenvectors();
    if (std::holds_alternative<SymmetricLaplacian>(laplacian)) expected.rowwise().normalize();

    CHECK(difference(spectrum.label(3).embedding, expected) == none);
  }
}

TEST_CASE("Dangling paths take the eigenvectors of L_sym, but not those of the default") {
  Matrix graph = disjoint({planted({300, 300}, 0.04, 0.006), path(10), path(10), path(10)});
  for (int p = 0; p < 3; ++p) join(graph, 200 * p, 600 + 10 * p);
  const auto agreement = [&](const AnyLaplacian& laplacian) {
    const Labels labels = pipeline_of({.laplacian = laplacian}).fit_affinity(graph, 2).labels;
    return adjusted_rand(first_labels(labels, 600), groups_of({300, 300}));
  };

  CHECK(agreement(SymmetricLaplacian{}) < 0.1);
  CHECK(agreement(RegularizedLaplacian{}) > 0.95);
  CHECK(agreement(AutoLaplacian{}) > 0.95);
}

TEST_CASE("A bad tau is named") {
  CHECK_REJECTS("RegularizedLaplacian::tau is -1", RegularizedLaplacian{.tau = -1}.matrix(path(3)));
  CHECK_REJECTS("RegularizedLaplacian::tau is inf",
                SpectralClustering{RegularizedLaplacian{.tau = infinity}}.fit_affinity(path(3), 2));
}

}  // namespace spectral::test
