#include <chrono>
#include <cstdlib>
#include <iostream>
#include <new>
#include <optional>

#include "arguments.hpp"
#include "cluster.hpp"
#include "console.hpp"
#include "outputs.hpp"
#include "support/write.hpp"

namespace examples {
namespace {

void run(const Settings& settings) {
  const auto start = std::chrono::steady_clock::now();
  const OutputSettings& wanted = settings.output;
  std::optional<Draft> growing;
  const Outcome outcome = cluster(settings, [&](const Labelled& rows) {
    if (wanted.labels.empty()) return;
    if (!growing) growing.emplace(wanted.labels);
    growing->write(labels_csv(rows, wanted.confidence));
  });

  std::vector<Output> outputs;
  const auto add = [&](const std::string& path, const auto& make) {
    if (!path.empty()) outputs.push_back({path, make()});
  };
  if (!growing) add(wanted.labels, [&] { return labels_csv(outcome.rows, wanted.confidence); });
  add(wanted.column_labels, [&] { return labels_csv(outcome.columns, wanted.confidence); });
  add(wanted.embedding, [&] { return embedding_csv(outcome); });
  add(wanted.report, [&] { return report_json(outcome); });
  add(wanted.plot, [&] { return plot_svg(outcome); });
  add(wanted.segments, [&] { return outcome.segments; });
  add(wanted.model, [&] { return outcome.model; });
  write_all(outputs);
  if (growing) growing->publish();

  if (wanted.quiet) return;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::cerr << summary(outcome, elapsed.count());
  for (const std::string& path : wanted.paths()) {
    if (!path.empty() && path != "-") std::cerr << "wrote " << path << '\n';
  }
  if (settings.input.path.empty()) {
    std::cerr
        << "That was the built-in sample. Name a file, or - for standard input; see --help.\n";
  }
}

int complain(const char* problem, int exit_code) {
  std::cerr << "spectral-cluster: " << problem << '\n';
  return exit_code;
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) try {
  examples::make_streams_binary();
  const auto parsed = examples::parse_arguments(argc, argv);
  if (const int* exit_code = std::get_if<int>(&parsed)) return *exit_code;
  examples::run(std::get<examples::Settings>(parsed));
} catch (const examples::UsageError& error) {
  return examples::complain(error.what(), examples::usage_error);
} catch (const std::bad_alloc&) {
  return examples::complain("out of memory", EXIT_FAILURE);
} catch (const std::exception& error) {
  return examples::complain(error.what(), EXIT_FAILURE);
}
