// Times one task on one problem and prints the result as JSON. It can be run under a profiler.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <fstream>
#include <iostream>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "features.hpp"
#include "meter.hpp"
#include "probes.hpp"
#include "tasks.hpp"

namespace benchmark {
namespace {

struct Settings {
  std::string folder;
  std::string scalar;
  std::string labels_file;
  bool column_major = false;
  bool count_loops = false;
  int runs = 1;
  double repeat_seconds = std::numeric_limits<double>::infinity();
  std::optional<double> cancel_after;
  Task task;
};

void declare_arguments(CLI::App& app, Settings& settings) {
  Task& task = settings.task;
  app.add_option("problem", settings.folder, "A folder written by problem.py")
      ->required()
      ->check(CLI::ExistingDirectory);
  app.add_option("--task", task.name, "A task of tasks.hpp or features.hpp")->capture_default_str();
  app.add_option("--parameter", task.parameter, "A radius, sigma, threshold or neighbour count");
  app.add_option("-k", task.clusters, "Clusters; by default the true number");
  app.add_option("--auto-k", task.auto_k, "Choose k between two bounds");
  app.add_option("--threads", task.options.threads, "By default all");
  app.add_option("--seed", task.options.seed);
  app.add_option("--tolerance", task.options.tolerance);
  app.add_option("--solver", task.options.solver, "A spectral::Solver, by its number");
  app.add_option("--memory-limit", task.options.memory_limit, "In bytes");
  app.add_option("--cancel-after", settings.cancel_after, "Watch the progress; cancel this late");
  app.add_flag("--count-loops", settings.count_loops,
               "Measure the serial share; needs --threads 2");
  app.add_option("--scalar", settings.scalar, "By default as stored")
      ->check(CLI::IsMember({"float32", "float64"}));
  app.add_flag("--column-major", settings.column_major);
  app.add_option("--runs", settings.runs, "Report the fastest of this many runs")
      ->check(CLI::PositiveNumber);
  app.add_option("--repeat-seconds", settings.repeat_seconds, "Start no new run after this long");
  app.add_option("--labels", settings.labels_file, "Write the labels here as raw 32-bit integers");
}

Job prepare_job(const Settings& settings, const Problem& problem) {
  if (Job job = prepare_feature(settings.task, problem)) return job;
  const bool single = (settings.scalar.empty() ? problem.scalar() : settings.scalar) == "float32";
  if (settings.column_major) {
    return single ? prepare<float, Eigen::ColMajor>(settings.task, problem)
                  : prepare<double, Eigen::ColMajor>(settings.task, problem);
  }
  return single ? prepare<float, Eigen::RowMajor>(settings.task, problem)
                : prepare<double, Eigen::RowMajor>(settings.task, problem);
}

void add_what_is_known(spectral::Options& options, const Problem& problem) {
  const auto read_pairs = [&](const char* name, std::vector<spectral::Edge>& pairs) {
    if (!problem.has(name)) return;
    const auto rows = problem.read<int>(name);
    for (const auto& row : rows.rowwise()) pairs.push_back({row[0], row[1]});
  };
  read_pairs("must_link", options.must_link);
  read_pairs("cannot_link", options.cannot_link);
  if (problem.has("known_labels")) {
    const auto known = problem.read<int>("known_labels");
    options.known_labels.assign(known.data(), known.data() + known.size());
  }
}

nlohmann::json as_json(const spectral::Report& report) {
  return {{"clusters", report.sizes.size()},
          {"edges", report.edges},
          {"recall", report.recall},
          {"solver", name(report.solver)},
          {"iterations", report.iterations},
          {"notes", report.notes},
          {"seconds",
           {{"search", report.seconds.search},
            {"graph", report.seconds.graph},
            {"solve", report.seconds.solve},
            {"label", report.seconds.label}}}};
}

void measure(Settings settings) {
  const Problem problem(settings.folder);
  Task& task = settings.task;
  if (task.clusters == 0) task.clusters = problem.read<int>("truth").maxCoeff();
  add_what_is_known(task.options, problem);
  const Job job = prepare_job(settings, problem);

  nlohmann::json report = nlohmann::json::object();
  Canceller canceller{.after = settings.cancel_after.value_or(0)};
  if (settings.cancel_after) task.options.progress = std::ref(canceller);
  LoopCounter counter;
  if (settings.count_loops) task.options.executor = std::ref(counter);
  const auto attempt = [&]() -> Outcome {
    try {
      return job();
    } catch (const spectral::MemoryLimitError& error) {
      report["refused"] = error.what();
    } catch (const spectral::Cancelled&) {
      report["cancelled"] = true;
    }
    return {};
  };

  reset_peak_memory();
  const double input_megabytes = peak_megabytes();
  Outcome best;
  double best_seconds = seconds_of([&] { best = attempt(); });
  if (settings.cancel_after) report["longest_silence"] = canceller.longest_silence();
  if (settings.count_loops) {
    report.update({{"serial_share", counter.serial_share()}, {"barriers", counter.loops}});
  }
  const double megabytes = peak_megabytes() - input_megabytes;

  double spent = best_seconds;
  for (int run = 1; run < settings.runs && spent < settings.repeat_seconds; ++run) {
    Outcome next;
    const double seconds = seconds_of([&] { next = attempt(); });
    if (seconds < best_seconds) best = std::move(next);
    best_seconds = std::min(best_seconds, seconds);
    spent += seconds;
  }

  if (best.report) report.update(as_json(*best.report));
  std::cout << nlohmann::json{{"seconds", best_seconds},
                              {"megabytes", megabytes},
                              {"report", report}}
            << '\n';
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
