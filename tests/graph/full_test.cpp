#include "checks.hpp"
#include "dense_oracle.hpp"
#include "points.hpp"
#include "textbook.hpp"

namespace spectral::test {

TEST_CASE("The full graph is Gaussian unless a kernel is named") {
  const Matrix points = normal_points(50, 3);

  CHECK(difference(dense(SpectralClustering<FullGraph>{}.affinity(points)),
                   gaussian().definition(euclidean_distances(points)),
                   {.absolute = 2e-16}) == none);
}

TEST_CASE("A narrow kernel gives a sparse graph that lacks only weights below rounding") {
  const Matrix points = uniform_points(700, 2);
  const Matrix distance = euclidean_distances(points);
  for (const DefinedKernel& kernel :
       {gaussian(fixed_length(0.02)), exponential(fixed_length(0.005)), local_gaussian(1)}) {
    CAPTURE(kernel.name);
    const Eigen::SparseMatrix<double> built =
        pipeline_of({kernel.policy, FullGraph{}}).affinity(points);

    CHECK(built.nonZeros() < 700 * 700 / 2);
    CHECK(difference(dense(built), kernel.definition(distance), {.absolute = 2e-16}) == none);
  }
}

TEST_CASE("What a narrow kernel leaves out does not change the spectrum, even with an outlier") {
  const Matrix points = stacked(uniform_points(550, 2), Matrix{{1.4, 0.5}});
  const DefinedKernel kernel = gaussian(fixed_length(0.03));
  const DenseOracle oracle(kernel.definition(euclidean_distances(points)), SymmetricLaplacian{});
  const auto result = pipeline_of({kernel.policy, FullGraph{}, SymmetricLaplacian{}})
                          .fit(points, 5, {.tolerance = 1e-8});

  CHECK(result.report.components == 1);
  CHECK(oracle.eigenvalue_error(result.eigenvalues, 1e-8) == none);
}

TEST_CASE("A narrow kernel needs no n x n array") {
  const SpectralClustering pipeline{FullGraph{}, Gaussian{.sigma = 0.004}};
  const Options a_tenth_of_that{.memory_limit = 8 * 8000 * 8000 / 10};

  CHECK(pipeline.fit(circles(4000), 2, a_tenth_of_that).labels == groups_of({4000, 4000}));
}

}  // namespace spectral::test
