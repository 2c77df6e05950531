#include "job.hpp"

#include <algorithm>
#include <iostream>

#include "support/read/row_lists.hpp"

namespace examples {

Job::Job(const Settings& given, LabelSink label_sink)
    : settings(given),
      pipeline(choose_pipeline(given.policies)),
      count(choose_count(given.run)),
      options(choose_options(given.run)),
      bar(!given.output.quiet),
      sink(std::move(label_sink)) {
  options.progress = [this](spectral::Progress progress) {
    bar.show(name(progress.stage), progress.fraction);
    return true;
  };
}

void Job::note(const std::string& text) {
  // A file that is read twice is guessed at twice.
  if (std::ranges::find(notes, text) != notes.end()) return;
  notes.push_back(text);
  bar.erase();
  if (!settings.output.quiet) std::cerr << "note: " << text << '\n';
}

Source Job::open(const std::string& path) {
  Source source = open_source(path);
  source.note = [this](const std::string& text) { note(text); };
  return source;
}

void Job::read_guidance(std::size_t rows, const std::vector<std::string>& ids) {
  const RowNames names{rows, ids};
  const auto add_pairs = [&](const std::string& path, std::vector<spectral::Edge>& pairs) {
    if (path.empty()) return;
    for (const auto& [i, j] : read_pairs(open(path), names)) pairs.push_back({i, j});
  };
  const GuidanceSettings& files = settings.guidance;
  add_pairs(files.must_link, options.must_link);
  add_pairs(files.cannot_link, options.cannot_link);
  if (!files.known.empty()) options.known_labels = read_known_labels(open(files.known), names);
}

std::string problem_in(const std::exception& error) {
  std::string problem = error.what();
  if (problem.starts_with("spectral: ")) problem.erase(0, problem.find(' ') + 1);
  constexpr std::string_view option = "Options::memory_limit";
  if (const std::size_t at = problem.find(option); at != std::string::npos) {
    problem.replace(at, option.size(), "--memory-limit");
  }
  return problem;
}

}  // namespace examples
