#pragma once

// Runs a problem and compares the answer with the oracles.

#include "dense_oracle.hpp"
#include "problem.hpp"

namespace spectral::test {

struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void expect_no(const std::string& what, const std::string& fault) {
  if (!fault.empty()) throw WrongAnswer(what + ": " + fault);
}

inline void expect_equal(const std::string& what, int actual, int expected) {
  if (actual != expected) throw WrongAnswer(concat(what, " is ", actual, ", not ", expected));
}

inline auto pipeline_for(const Problem& problem) {
  return pipeline_of(
      {problem.kernel.policy, problem.graph.policy, problem.laplacian, problem.clusterer});
}

/// The graph that is clustered, in double, after comparing it with its definition if it has one.
inline Matrix judged_affinity(const Problem& problem) {
  if (problem.given) return problem.input.matrix;
  Matrix weights = dense(pipeline_for(problem).affinity(problem.input.matrix, problem.options));
  expect_no("symmetry", difference(weights, weights.transpose(), {.relative = 1e-14}));
  if (problem.kernel.definition && problem.graph.definition) {
    const bool drops_tiny_weights = std::holds_alternative<FullGraph>(problem.graph.policy);
    expect_no(
        "affinity",
        difference(weights, textbook_affinity(problem.distance, problem.kernel, problem.graph),
                   {1e-9, drops_tiny_weights ? 2e-16 : 1e-290}));
  }
  return weights;
}

/// Copies share a label, and there are k clusters unless there are fewer distinct points.
inline void judge_labels(const Problem& problem, const Labels& labels, int clusters) {
  int distinct = problem.size();
  for (int i = 0; i < problem.distance.rows(); ++i) {
    int first = 0;
    while (problem.distance(first, i) > 0) ++first;
    distinct -= first < i ? 1 : 0;
    expect_equal(concat("the label of copy ", i), labels[i], labels[first]);
  }
  const int most = std::min(problem.k, distinct);
  expect_equal("the cluster count", clusters,
               problem.rule == Rule::none ? most : std::clamp(clusters, 1, most));
}

template <class Scalar>
void judge_fit(const Problem& problem) {
  const Matrix weights = judged_affinity(problem);
  const RowMatrix<Scalar> input = problem.input.matrix.cast<Scalar>();
  const auto pipeline = pipeline_for(problem);
  const Result<Scalar> result = problem.given
                                    ? pipeline.fit_affinity(input, problem.count(), problem.options)
                                    : pipeline.fit(input, problem.count(), problem.options);
  expect_no("result", broken_promise(result, problem.size()));
  judge_labels(problem, result.labels, result.clusters);

  // The defaults may merge copies, regularise, or leave tiny components out.
  if (std::holds_alternative<AutoLaplacian>(problem.laplacian)) return;
  if (!problem.given && !problem.graph.definition) return;
  expect_equal("the component count", result.report.components, count_components(weights));
  const DenseOracle oracle(weights, problem.laplacian);
  const std::string solver(name(result.report.solver));
  expect_no(solver + " eigenvalues",
            problem.rule == Rule::auto_k
                ? oracle.auto_k_error(result, problem.options.tolerance)
                : oracle.eigenvalue_error(result.eigenvalues, problem.options.tolerance));

  // Unit rows and strays leave the embedding something other than eigenvectors, and the length of
  // an isolated vertex's eigenvector of L_rw is a convention. That of a nearly isolated one
  // overflows a float.
  const bool plain = std::holds_alternative<UnnormalizedLaplacian>(problem.laplacian) ||
                     (std::holds_alternative<RandomWalkLaplacian>(problem.laplacian) &&
                      weights.colwise().sum().minCoeff() > (problem.single ? 1e-70 : 0));
  if (!plain || result.report.strays > 0) return;
  expect_no(solver + " eigenvectors",
            oracle.eigenvector_error(result.embedding, problem.options.tolerance));
}

/// Throws `WrongAnswer`, or whatever the library throws.
inline void judge(const Problem& problem) {
  if (problem.single) {
    judge_fit<float>(problem);
  } else {
    judge_fit<double>(problem);
  }
}

}  // namespace spectral::test
