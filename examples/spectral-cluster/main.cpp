#include <cstdlib>
#include <iostream>
#include <new>

#include "arguments.hpp"
#include "cluster.hpp"
#include "console.hpp"
#include "outputs.hpp"
#include "support/write.hpp"

namespace examples {
namespace {

void run(const Settings& settings) {
  const Outcome outcome = cluster(settings);

  const OutputSettings& wanted = settings.output;
  std::vector<Output> outputs;
  const auto add = [&](const std::string& path, const auto& make) {
    if (!path.empty()) outputs.push_back({path, make()});
  };
  add(wanted.labels, [&] { return labels_csv(outcome.rows, wanted.confidence); });
  add(wanted.embedding, [&] { return embedding_csv(outcome); });
  add(wanted.report, [&] { return report_json(outcome); });
  add(wanted.plot, [&] { return plot_svg(outcome); });
  write_all(outputs);

  if (wanted.quiet) return;
  std::cerr << summary(outcome);
  for (const Output& output : outputs) {
    if (output.path != "-") std::cerr << "wrote " << output.path << '\n';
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
