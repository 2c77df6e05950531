// Compares what calls really allocate with `Options::memory_limit`.
//   spectral-memory           a test: many small jobs, each under limits around its own peak
//   spectral-memory --large   a table: three large jobs under three limits

#include <iostream>

#include "counted_heap.hpp"
#include "points.hpp"
#include "policies.hpp"

namespace spectral::test {
namespace {

struct Job {
  std::string name;
  std::function<void(const Options&)> call;
};

struct Outcome {
  double peak = 0;
  bool refused = false;
};

Outcome run_under(const Job& job, double limit) {
  const Options options{.threads = 2, .memory_limit = static_cast<std::uint64_t>(limit)};
  Outcome outcome;
  outcome.peak = static_cast<double>(peak_of([&] {
    try {
      job.call(options);
    } catch (const MemoryLimitError&) {
      outcome.refused = true;
    }
  }));
  return outcome;
}

Job fit_job(const std::string& name, const Matrix& points, const ClusterCount& k,
            const Choice& choice = {}, Solver solver = Solver::automatic) {
  return {name, [=](Options options) {
    options.solver = solver;
    (void)pipeline_of(choice).fit(points, k, options);
  }};
}

Matrix copies_of_few(int rows, int distinct) {
  const Matrix few = uniform_points(distinct, 2);
  return tabulate(rows, 2, [&](int i, int j) { return few(i % distinct, j); });
}

std::vector<Job> small_jobs() {
  const Matrix plane = uniform_points(12'000, 2);
  const Matrix few = uniform_points(2000, 2);
  const Matrix cloud = flat_cloud(4000, 64);
  const Choice textbook{Gaussian{}, KnnGraph{}, SymmetricLaplacian{}, KMeans{}};
  const auto pipeline = pipeline_of();
  const auto weights = pipeline.affinity(plane);
  const auto model = pipeline.fit_model(few, 4);
  return {
      fit_job("a plane", plane, 6),
      fit_job("a plane, k chosen", plane, AutoK{2, 12}),
      fit_job("separate groups", blobs({4000, 4000, 4000, 3}, {.apart = 30}), 3),
      fit_job("forty clusters", few, 40),
      fit_job("many clusters", cloud, 200),
      fit_job("copies", copies_of_few(30'000, 400), 30),
      fit_job("a cloud", cloud, 6),
      fit_job("the textbook", plane, 12, textbook),
      fit_job("Lanczos", few, 12, textbook, Solver::lanczos),
      fit_job("Chebyshev", few, 12, {.clusterer = PivotedQr{}}, Solver::chebyshev),
      fit_job("dense", uniform_points(400, 2), 12, {.clusterer = Discretize{}}, Solver::dense),
      fit_job("a full graph", uniform_points(700, 2), 3, {Gaussian{.sigma = 1}, FullGraph{}}),
      fit_job("an epsilon graph", plane, 3, {.graph = EpsilonGraph{}}),
      {"an approximate search",
       [=](Options options) {
    options.search = Search::approximate;
    (void)pipeline.fit(cosine(cloud), 6, options);
  }},
      {"a given graph",
       [=](const Options& options) { (void)pipeline.fit_affinity(weights, 6, options); }},
      {"an affinity", [=](const Options& options) { (void)pipeline.affinity(plane, options); }},
      {"a spectrum", [=](const Options& options) { (void)pipeline.embed(plane, 6, options); }},
      {"a model", [=](const Options& options) { (void)pipeline.fit_model(cloud, 6, options); }},
      {"predictions", [=, many = uniform_points(100'000, 2)](
                          const Options& options) { (void)model.assess(many, options); }},
  };
}

/// No limit may be exceeded, and twice the true peak must be enough.
bool keeps_to_limits(const Job& job) {
  const double peak = run_under(job, 1e12).peak;
  bool kept = true;
  for (const double share : {0.3, 0.6, 0.8, 0.97, 2.0}) {
    const Outcome outcome = run_under(job, share * peak);
    if (outcome.peak <= share * peak && !(outcome.refused && share > 1)) continue;
    kept = false;
    std::cout << job.name << (outcome.refused ? " was refused at " : " finished with ")
              << outcome.peak / 1e6 << " MB under a limit of " << share * peak / 1e6 << " MB\n";
  }
  return kept;
}

bool print_large_jobs() {
  bool kept = true;
  std::cout << "| Peak, MB | Limit 100 MB | Limit 400 MB | Limit 1,000 MB |\n|---|---|---|---|\n";
  for (const Job& job :
       {fit_job("300,000 rows, 1,600 distinct, k = 250", copies_of_few(300'000, 1600), 250),
        fit_job("A million moons, k = 2", moons(500'000, 500'000, 0.08), 2),
        fit_job("100,000 x 128, k = 20", flat_cloud(100'000, 128), 20)}) {
    std::cout << "| " << job.name;
    for (const double limit : {100e6, 400e6, 1000e6}) {
      const Outcome outcome = run_under(job, limit);
      kept = kept && outcome.peak <= limit;
      std::cout << " | " << std::lround(outcome.peak / 1e6) << (outcome.refused ? ", refused" : "");
    }
    std::cout << " |\n";
  }
  return kept;
}

bool check_small_jobs() {
  bool kept = true;
  for (const Job& job : small_jobs()) kept = keeps_to_limits(job) && kept;
  return kept;
}

}  // namespace
}  // namespace spectral::test

int main(int argc, char** argv) try {
  const bool large = argc > 1 && std::string_view(argv[1]) == "--large";
  return (large ? spectral::test::print_large_jobs() : spectral::test::check_small_jobs()) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
