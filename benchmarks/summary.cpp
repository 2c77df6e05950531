// Our side of summary.py.
//   spectral-summary-benchmark PROBLEM whole|summary|sample|add K CAPACITY SEED THREADS
// `add` prints its seconds, and the others a label for each row.

#include <iostream>
#include <spectral/spectral.hpp>

#include "meter.hpp"
#include "problem.hpp"

namespace {

using Points = benchmark::Matrix<float>;

spectral::Summary<float> summary_of(const Points& points, int capacity,
                                    const spectral::Options& options) {
  constexpr Eigen::Index chunk = 10'000;
  spectral::Summary<float> summary(capacity);
  for (Eigen::Index first = 0; first < points.rows(); first += chunk) {
    summary.add(points.middleRows(first, std::min(chunk, points.rows() - first)), options);
  }
  summary.compact(options);
  return summary;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 7) throw std::invalid_argument("see the top of summary.cpp for the arguments");
  const benchmark::Problem problem(argv[1]);
  const std::string method = argv[2];
  const int k = std::stoi(argv[3]);
  const int capacity = std::stoi(argv[4]);
  const spectral::Options options{.seed = std::stoull(argv[5]), .threads = std::stoi(argv[6])};
  const Points points = problem.read<float>("points");
  if (method == "add") {
    std::cout << benchmark::seconds_of([&] { summary_of(points, capacity, options); }) << '\n';
    return 0;
  }

  const spectral::SpectralClustering pipeline;
  std::vector<int> labels;
  if (method == "whole") {
    labels = pipeline.fit(points, k, options).labels;
  } else if (method == "summary") {
    labels = pipeline.fit_model(summary_of(points, capacity, options), k, options)
                 .predict(points, options);
  } else {
    const auto rows = spectral::detail::Random(options.seed).sample(points.rows(), capacity);
    Points sample(rows.size(), points.cols());
    for (Eigen::Index i = 0; i < rows.size(); ++i) sample.row(i) = points.row(rows[i]);
    labels = pipeline.fit_model(sample, k, options).predict(points, options);
  }
  for (const int label : labels) std::cout << label << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
