// A host with every awkward habit at once: -ffast-math, -fno-rtti, row-major Eigen, the macros of
// <windows.h>, OpenMP in only some of its units, and fork. It needs no test framework, so that it
// can be built for any platform.

#include <filesystem>
#include <iostream>

#define min(a, b) not_a_function  // NOLINT(readability-identifier-naming)
#define max(a, b) not_a_function  // NOLINT(readability-identifier-naming)
#include <spectral/spectral.hpp>
#if !defined(min) || !defined(max)
#error "the host's macros must survive"
#endif
#undef min
#undef max

#ifdef __linux__
#include <sys/wait.h>
#endif

int host_threads(int count);

namespace spectral::test::host {
namespace {

using Points = Eigen::MatrixXd;
using Call = detail::Callback<void()>;

const SpectralClustering pipeline;
int failures = 0;

void expect(bool holds, std::string_view claim) {
  if (!holds) std::cerr << "FAILED: " << claim << '\n';
  failures += holds ? 0 : 1;
}

/// Row i is in group i % groups. The groups are unit cubes in a row, `gap` apart.
Points cubes(int rows, int columns, int groups, double gap) {
  detail::Random random(1);
  Points points(rows, columns);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) points(i, j) = random.uniform();
    points(i, 0) += i % groups * (1 + gap);
  }
  return points;
}

bool follows_groups(const std::vector<int>& labels, int groups) {
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != static_cast<int>(i) % groups) return false;
  }
  return true;
}

void check_good_input() {
  const Points plane = cubes(3000, 2, 3, 0.3);
  const Eigen::MatrixXf cloud = cubes(6000, 24, 4, 4).cast<float>();
  expect(follows_groups(pipeline.fit(plane, 3).labels, 3), "a plane is clustered");
  expect(follows_groups(pipeline.fit(plane, AutoK{1, 8}).labels, 3), "its clusters are counted");
  expect(follows_groups(pipeline.fit_model(plane, 3).predict(plane), 3), "a model labels it");
  expect(follows_groups(pipeline.fit(cloud, 4, {.search = Search::approximate}).labels, 4),
         "a cloud is clustered");
  expect(follows_groups(SpectralClustering<FullGraph>{}.fit(cubes(300, 2, 3, 1), 3).labels, 3),
         "a full graph is clustered");

  constexpr int n = 400;
  Points cycle = Points::Zero(n, n);
  for (int i = 0; i < n; ++i) cycle(i, (i + 1) % n) = cycle((i + 1) % n, i) = 1;
  for (const Solver solver :
       {Solver::dense, Solver::lanczos, Solver::chebyshev, Solver::multilevel}) {
    const auto values = SpectralClustering<SymmetricLaplacian>{}
                            .fit_affinity(cycle, 13, {.solver = solver})
                            .eigenvalues;
    for (int j = 1; j < 13; ++j) {
      const int waves = (j + 1) / 2;
      expect(std::abs(values[j] / (1 - std::cos(6.283185307179586 * waves / n)) - 1) < 0.01,
             name(solver));
    }
  }
}

void expect_refusal(std::string_view what, Call call) {
  try {
    call();
    expect(false, what);
  } catch (const std::invalid_argument& error) {
    const std::string_view message = error.what();
    expect(message.contains("nan") || message.contains("inf"), message);
  }
}

/// The number arrives as bits, as it would from a file.
void check_bad_input(std::uint64_t bits) {
  volatile const std::uint64_t unknown = bits;
  const auto bad = std::bit_cast<double>(std::uint64_t{unknown});
  const Points good = cubes(200, 2, 2, 1);
  Points points = good;
  points(100, 1) = bad;
  const Eigen::MatrixXf single = points.cast<float>();
  Points square = Points::Ones(20, 20) - Points::Identity(20, 20);
  square(3, 4) = square(4, 3) = bad;
  const PairKernel kernel{[&](int, int) { return bad; }};

  expect_refusal("points", [&] { (void)pipeline.fit(points, 2); });
  expect_refusal("floats", [&] { (void)pipeline.fit(single, 2); });
  expect_refusal("directions", [&] { (void)pipeline.fit(cosine(points), 2); });
  expect_refusal("queries", [&] { (void)pipeline.fit_model(good, 2).predict(points); });
  expect_refusal("an affinity", [&] { (void)pipeline.fit_affinity(square, 2); });
  expect_refusal("distances", [&] { (void)pipeline.fit(distances(square), 2); });
  expect_refusal("a metric", [&] {
    (void)pipeline.fit(with_metric(good, [&](const auto&, const auto&) { return bad; }), 2);
  });
  expect_refusal("a kernel", [&] { (void)SpectralClustering{kernel}.fit(good, 2); });
  expect_refusal("a sigma", [&] { (void)SpectralClustering{Gaussian{.sigma = bad}}.fit(good, 2); });
  expect_refusal("a tau",
                 [&] { (void)SpectralClustering{RegularizedLaplacian{.tau = bad}}.fit(good, 2); });
  expect_refusal("a tolerance", [&] { (void)pipeline.fit(good, 2, {.tolerance = bad}); });
  expect_refusal("weights",
                 [&] { (void)pipeline.fit(good, 2, {.weights = std::vector<double>(200, bad)}); });
}

void check_settings_are_kept() {
  const int set = host_threads(3);
  const Options options{.progress = [&](Progress) {
    expect(host_threads(0) == set, "OpenMP's thread count is the host's during a call");
    return true;
  }};
  (void)pipeline.fit(cubes(3000, 2, 3, 0.3), 3, options);
}

#ifdef __linux__
std::ptrdiff_t threads_alive() {
  std::this_thread::sleep_for(std::chrono::milliseconds(100));  // joined ones are listed a while
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// OpenMP keeps its threads, so this also shows that Eigen opened no parallel region.
void check_nothing_is_left_of(Call calls) {
  std::thread([] {}).join();  // a sanitizer starts its own thread with the first
  const std::ptrdiff_t before = threads_alive();
  calls();
  expect(threads_alive() <= before, "no thread outlives a call");

  const pid_t child = fork();
  if (child == 0) {
    _exit(follows_groups(pipeline.fit(cubes(3000, 2, 3, 0.3), 3, {.threads = 2}).labels, 3) ? 0
                                                                                            : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  expect(status == 0, "a forked child can use threads");
}
#else
void check_nothing_is_left_of(Call calls) { calls(); }
#endif

}  // namespace
}  // namespace spectral::test::host

int main() try {
  namespace host = spectral::test::host;
  host::check_nothing_is_left_of([] {
    host::check_settings_are_kept();
    host::check_good_input();
    host::check_bad_input(0x7ff8'0000'0000'0000);  // NaN
    host::check_bad_input(0x7ff0'0000'0000'0000);  // infinity
  });
  return host::failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
