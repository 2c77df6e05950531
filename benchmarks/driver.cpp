// Times one task on one problem and prints the result as JSON. It can be run under a profiler.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <fstream>
#include <iostream>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>

#include "meter.hpp"
#include "tasks.hpp"

namespace benchmark {
namespace {

struct Settings {
  std::string folder;
  std::string scalar;
  std::string labels_file;
  bool column_major = false;
  int runs = 1;
  double repeat_seconds = std::numeric_limits<double>::infinity();
  Task task;
};

void declare_arguments(CLI::App& app, Settings& settings) {
  Task& task = settings.task;
  app.add_option("problem", settings.folder, "A folder written by problem.py")
      ->required()
      ->check(CLI::ExistingDirectory);
  app.add_option("--task", task.name, "A task of tasks.hpp")->capture_default_str();
  app.add_option("--parameter", task.parameter, "The task's radius, sigma or neighbour count");
  app.add_option("-k", task.clusters, "Clusters; by default the true number");
  app.add_option("--auto-k", task.auto_k, "Choose k between two bounds");
  app.add_option("--threads", task.options.threads, "By default all");
  app.add_option("--seed", task.options.seed);
  app.add_option("--tolerance", task.options.tolerance);
  app.add_option("--solver", task.options.solver, "A spectral::Solver, by its number");
  app.add_option("--scalar", settings.scalar, "By default as stored")
      ->check(CLI::IsMember({"float32", "float64"}));
  app.add_flag("--column-major", settings.column_major);
  app.add_option("--runs", settings.runs, "Report the fastest of this many runs")
      ->check(CLI::PositiveNumber);
  app.add_option("--repeat-seconds", settings.repeat_seconds, "Start no new run after this long");
  app.add_option("--labels", settings.labels_file, "Write the labels here as raw 32-bit integers");
}

Job prepare_job(const Settings& settings, const Problem& problem) {
  const bool single = (settings.scalar.empty() ? problem.scalar() : settings.scalar) == "float32";
  if (settings.column_major) {
    return single ? prepare<float, Eigen::ColMajor>(settings.task, problem)
                  : prepare<double, Eigen::ColMajor>(settings.task, problem);
  }
  return single ? prepare<float, Eigen::RowMajor>(settings.task, problem)
                : prepare<double, Eigen::RowMajor>(settings.task, problem);
}

void add_report(nlohmann::json& json, const spectral::Report& report) {
  json["stages"] = {{"search", report.seconds.search},
                    {"graph", report.seconds.graph},
                    {"solve", report.seconds.solve},
                    {"label", report.seconds.label}};
  json["report"] = {{"clusters", report.sizes.size()}, {"edges", report.edges},
                    {"components", report.components}, {"search", name(report.search)},
                    {"recall", report.recall},         {"solver", name(report.solver)},
                    {"iterations", report.iterations}, {"residual", report.residual}};
}

void measure(Settings settings) {
  const Problem problem(settings.folder);
  if (settings.task.clusters == 0) settings.task.clusters = problem.read<int>("truth").maxCoeff();
  const Job job = prepare_job(settings, problem);

  reset_peak_memory();
  const double input_megabytes = peak_megabytes();
  Outcome best;
  double best_seconds = seconds_of([&] { best = job(); });
  const double megabytes = peak_megabytes() - input_megabytes;

  double spent = best_seconds;
  for (int run = 1; run < settings.runs && spent < settings.repeat_seconds; ++run) {
    Outcome next;
    const double seconds = seconds_of([&] { next = job(); });
    if (seconds < best_seconds) best = std::move(next);
    best_seconds = std::min(best_seconds, seconds);
    spent += seconds;
  }

  nlohmann::json json = {{"seconds", best_seconds}, {"megabytes", megabytes}};
  if (best.report) add_report(json, *best.report);
  std::cout << json << '\n';
  if (!settings.labels_file.empty()) {
    std::ofstream(settings.labels_file, std::ios::binary)
        .write(reinterpret_cast<const char*>(best.labels.data()),
               static_cast<std::streamsize>(best.labels.size() * sizeof(int)));
  }
}

}  // namespace
}  // namespace benchmark

int main(int argc, char** argv) try {
  CLI::App app{"Times one task on one problem."};
  benchmark::Settings settings;
  benchmark::declare_arguments(app, settings);
  CLI11_PARSE(app, argc, argv);
  benchmark::measure(settings);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
