#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <set>

#include "console.hpp"
#include "support/text.hpp"

namespace examples {
namespace {

constexpr const char* purpose =
    "Spectral clustering of a table of points or a network. Writes a label per row, or\n"
    "\"id,label\" if rows have ids. With no input, finds 3 clusters in a built-in sample.";

constexpr const char* usage_examples = R"(Examples:
  spectral-cluster --plot moons.svg
  spectral-cluster points.csv -k 3 -o labels.txt --report report.json
  spectral-cluster table.tsv --columns x,y --weights count --graph knn --neighbors 15
  spectral-cluster embeddings.npy --metric cosine --max-k 10
  spectral-cluster train.csv -k 5 --save-model m && spectral-cluster new.csv --model m
  zcat links.gz | spectral-cluster - --format edges -k 20

Exit codes: 0 done, 1 bad data or a failed run, 2 bad usage.)";

// `names` follows the order of the enumeration.
template <class Enum>
CLI::Option* add_choice(CLI::App& app, const std::string& flag, Enum& value,
                        const std::vector<std::string>& names, const std::string& help) {
  const auto store = [&value, names](const std::string& name) {
    value = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  };
  std::string choices;
  for (const std::string& name : names) choices += join(choices.empty() ? "" : "|", name);
  return app.add_option_function<std::string>(flag, store, help)
      ->check(CLI::IsMember(names).description(""))
      ->type_name(choices);
}

void add_file(CLI::App& app, const std::string& flag, std::string& path, const std::string& help) {
  app.add_option(flag, path, help)->type_name("FILE");
}

void add_input(CLI::App& app, InputSettings& input) {
  app.add_option("FILE", input.path, "CSV, TSV, .npy, edge list, .mtx, PNG or JPEG")->type_name("");

  Layout& layout = input.layout;
  app.option_defaults()->group("Input");
  add_choice(app, "--format", input.format, {"auto", "csv", "npy", "edges", "mtx", "image"},
             "auto goes by the first bytes, extension and header");
  app.add_option("-c,--columns", layout.columns, "Names, numbers from 1 or ranges: x,y or 1,3-5,8-")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  app.add_option("--weights", layout.weights, "The column that weighs each point or edge")
      ->type_name("COLUMN");
  app.add_option("--id", layout.id, "The column that names each row in the output")
      ->type_name("COLUMN");
  app.add_flag_function("--comments,!--no-comments", [&](std::int64_t votes) {
    layout.comments = votes > 0;
  }, "Whether lines that start with \"# \", \"% \" or // are skipped");
  app.add_flag_function("--header,!--no-header", [&](std::int64_t votes) {
    layout.header = votes > 0;
  }, "Whether the first line names the columns");
  app.add_option("--delimiter", layout.delimiter, "Default: a tab, ; , or | if seen, else blanks")
      ->transform(CLI::Transformer({{"\\t", "\t"}}).description(""));
  app.add_option("--skip-lines", layout.skip_lines, "Lines to ignore at the top")
      ->check(CLI::Range(0, 1'000'000).description(""))
      ->type_name("N");
  app.add_flag("--decimal-comma", layout.decimal_comma, "Read 1,5 as one and a half");
  add_choice(app, "--matrix", layout.holds,
             {"auto", "points", "bipartite", "affinity", "distances", "similarities"},
             "What the numbers stand for (default points, or an\naffinity if sparse and square)");
  add_choice(app, "--metric", input.metric, {"euclidean", "cosine", "manhattan"},
             "The distance between points (default euclidean)");
  app.add_flag("--standardize", input.standardize, "Scale each column to unit spread");
  app.add_flag("--symmetrize", input.symmetrize, "Combine a square matrix with its transpose");
}

void add_count(CLI::App& app, RunSettings& run) {
  app.option_defaults()->group("Number of clusters");
  app.add_option("-k,--clusters", run.clusters, "A number, auto (default) or eigengap")
      ->type_name("K");
  app.add_option("--min-k", run.min_clusters, "The fewest that auto or eigengap may choose");
  app.add_option("--max-k", run.max_clusters, "The most that auto or eigengap may choose");
  app.add_option("--same-within", run.same_within,
                 "Groups whose points are on average nearer than this\nare one cluster")
      ->type_name("DISTANCE");
}

void add_guidance(CLI::App& app, Settings& settings) {
  app.option_defaults()->group("What you know (a row is its id, or else its number from 0)");
  GuidanceSettings& files = settings.guidance;
  add_file(app, "--must-link", files.must_link, "Two rows per line that share a cluster");
  add_file(app, "--cannot-link", files.cannot_link, "Two rows per line that do not");
  add_file(app, "--known-labels", files.known,
           "Lines of \"row,label\", or a label or -1 for each row");
  app.add_option("--known-column", settings.input.layout.known,
                 "The same, from a column of the input")
      ->type_name("COLUMN")
      ->excludes("--known-labels");
  add_file(app, "--model", settings.input.model, "Label the input with a saved model; fit nothing");
}

void add_policies(CLI::App& app, PolicySettings& policies) {
  app.option_defaults()->group("Policies (each is auto by default)");
  add_choice(app, "--kernel", policies.kernel,
             {"auto", "gaussian", "exponential", "local-gaussian", "unweighted"},
             "How a distance becomes a weight");
  app.add_option("--sigma", policies.sigma,
                 "A number, knn or knn:M (mean distance to the Mth\n"
                 "neighbour), or mst (longest spanning-tree edge)")
      ->type_name("LENGTH");
  app.add_option("--scale-neighbor", policies.scale_neighbor,
                 "The neighbour that sets each point's scale");
  add_choice(app, "--graph", policies.graph,
             {"auto", "knn", "mutual-knn", "epsilon", "full", "grid"}, "Which points are joined");
  app.add_option("--neighbors", policies.neighbors,
                 "A count, a share such as 5%, or a range to search\nsuch as 3-30")
      ->type_name("N");
  add_choice(app, "--symmetry", policies.mean_symmetry, {"either", "mean"},
             "mean halves an edge that only one end chose");
  app.add_option("--radius", policies.radius, "The epsilon graph's reach, written as --sigma is")
      ->type_name("LENGTH");
  app.add_option("--grid", policies.grid, "The grid that the rows fill, x fastest")
      ->delimiter('x')
      ->allow_extra_args(false)
      ->type_name("WxH[xD]");
  app.add_flag("--diagonals", policies.diagonals, "Join the grid's diagonal neighbours too");
  add_choice(app, "--laplacian", policies.laplacian,
             {"auto", "unnormalized", "random-walk", "symmetric", "regularized"},
             "The matrix whose eigenvectors embed the points");
  app.add_option("--tau", policies.tau, "What the regularized Laplacian adds to each degree");
  add_choice(app, "--clusterer", policies.clusterer, {"auto", "kmeans", "qr", "discretize"},
             "How the embedding becomes labels");
  app.add_option("--restarts", policies.restarts, "Runs of k-means, of which the best is kept");
}

void add_run(CLI::App& app, RunSettings& run) {
  app.option_defaults()->group("Run");
  app.add_option("--seed", run.seed, "The same seed gives the same labels");
  app.add_option("--threads", run.threads, "Default: all");
  app.add_option("--tolerance", run.tolerance, "Relative accuracy of the eigenvalues");
  add_choice(app, "--solver", run.solver, {"auto", "dense", "lanczos", "chebyshev", "multilevel"},
             "The eigensolver");
  add_choice(app, "--search", run.search, {"auto", "exact", "approximate"}, "The neighbour search");
  app.add_option("--memory-limit", run.memory_limit,
                 "Such as 500MB; a larger table takes two passes.\nDefault: 3/4 of what the "
                 "process may use")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE");
}

void add_output(CLI::App& app, OutputSettings& output) {
  app.option_defaults()->group("Output (- is standard output)");
  add_file(app, "-o,--output", output.labels, "The labels (default -)");
  app.add_flag("--confidence", output.confidence, "Follow each label with its confidence, 0 to 1");
  add_file(app, "--column-labels", output.column_labels,
           "The labels of a bipartite matrix's columns");
  add_file(app, "--embedding", output.embedding, "CSV: each row's spectral coordinates");
  add_file(app, "--report", output.report, "JSON: choices made, spectrum, cut quality, times");
  add_file(app, "--plot", output.plot, "SVG: the clusters and the spectrum");
  add_file(app, "--segments", output.segments, "PNG: an image's segments");
  add_file(app, "--save-model", output.model, "A model that --model can apply to other files");
  app.add_flag("-q,--quiet", output.quiet, "No progress bar, summary or notes");
}

// A flag that would change nothing is a mistake that its user wants to hear of.
void refuse_idle_flags(const CLI::App& app, const Settings& settings) {
  const auto needs = [&](const std::string& flag, bool met, const std::string& what) {
    if (app.count(flag) > 0 && !met) throw CLI::ValidationError(flag + " needs " + what);
  };
  const KernelName kernel = settings.policies.kernel;
  const GraphName graph = settings.policies.graph;
  needs("--sigma", kernel == KernelName::gaussian || kernel == KernelName::exponential,
        "--kernel gaussian or exponential");
  needs("--scale-neighbor", kernel == KernelName::local_gaussian, "--kernel local-gaussian");
  needs("--neighbors", graph <= GraphName::mutual_knn, "--graph auto, knn or mutual-knn");
  needs("--symmetry", graph == GraphName::knn, "--graph knn");
  needs("--radius", graph == GraphName::epsilon, "--graph epsilon");
  needs("--grid", graph == GraphName::grid, "--graph grid");
  needs("--diagonals", graph == GraphName::grid, "--graph grid");
  needs("--tau", settings.policies.laplacian == LaplacianName::regularized,
        "--laplacian regularized");
  needs("--restarts", settings.policies.clusterer == ClustererName::kmeans, "--clusterer kmeans");
  needs("--metric", settings.input.layout.holds_points(), "--matrix points");
  needs("--standardize",
        settings.input.layout.holds_points() && settings.input.metric == Metric::euclidean,
        "points and --metric euclidean");
  needs("--save-model", settings.input.layout.holds_points(), "--matrix points");
  needs("--column-labels", settings.input.layout.holds == Holds::bipartite, "--matrix bipartite");
  needs("--same-within", settings.run.clusters == "auto", "-k auto");
  for (const char* flag : {"--min-k", "--max-k"}) {
    needs(flag, settings.run.clusters == "auto" || settings.run.clusters == "eigengap",
          "-k auto or eigengap");
  }
}

// A model brings its own metric, scaling and clusters, so only reading and labels are left to set.
void refuse_flags_beside_model(const CLI::App& app, const Settings& settings) {
  if (app.count("--model") == 0) return;
  const std::set<std::string> allowed{
      "FILE",        "--format",     "--columns",       "--id",    "--comments", "--header",
      "--delimiter", "--skip-lines", "--decimal-comma", "--model", "--output",   "--confidence",
      "--quiet",     "--threads",    "--memory-limit"};
  for (const CLI::Option* flag : app.parse_order()) {
    const std::string name = flag->get_name();
    if (allowed.contains(name) || (name == "--matrix" && settings.input.layout.holds_points()))
      continue;
    throw CLI::ValidationError(name + " does not apply to a saved model");
  }
}

// The sample stands in only if nothing is named and nothing is piped in.
void choose_input(const CLI::App& app, Settings& settings) {
  std::string& path = settings.input.path;
  if (app.count("FILE") > 0) {
    if (path.empty()) throw CLI::ValidationError("FILE", "is empty");
    return;
  }
  const auto about_files = app.get_options([](const CLI::Option* flag) {
    const std::string name = flag->get_name();
    const bool reads =
        flag->get_group() == "Input" && name != "--metric" && name != "--standardize";
    return flag->count() > 0 &&
           (reads || name == "--model" || name == "--known-column" || name == "--segments");
  });
  const bool has_count =
      app.count("-k") + app.count("--min-k") + app.count("--max-k") + app.count("--same-within") >
      0;
  if (has_piped_input(has_count || !about_files.empty())) {
    path = "-";
  } else if (!about_files.empty()) {
    throw CLI::ValidationError(about_files[0]->get_name() +
                               " needs a FILE, or - for standard input");
  } else if (!has_count) {
    settings.run.clusters = "3";
  }
}

// Found now, rather than after a long run.
void refuse_bad_outputs(const Settings& settings) {
  namespace fs = std::filesystem;
  const auto resolve = [](const std::string& path) {
    return path == "-" ? fs::path(path) : fs::weakly_canonical(fs::absolute(path));
  };
  std::set<fs::path> taken;
  const auto& [must_link, cannot_link, known] = settings.guidance;
  for (const auto& path :
       {settings.input.path, settings.input.model, must_link, cannot_link, known}) {
    if (fs::is_regular_file(path)) taken.insert(resolve(path));
  }
  for (const std::string& path : settings.output.paths()) {
    if (path.empty() || fs::is_other(path)) continue;
    if (!taken.insert(resolve(path)).second) {
      throw CLI::ValidationError(path, "is already the input or another output");
    }
    if (path != "-" && (fs::is_directory(path) || !fs::is_directory(resolve(path).parent_path()))) {
      throw CLI::ValidationError(path, "is not a file in an existing folder");
    }
  }
}

}  // namespace

std::variant<Settings, int> parse_arguments(int argc, const char* const* argv) {
  Settings settings;
  CLI::App app(purpose, "spectral-cluster");
  app.set_version_flag("--version", "spectral-cluster " SPECTRAL_VERSION);
  app.footer(usage_examples);
  add_input(app, settings.input);
  add_count(app, settings.run);
  add_guidance(app, settings);
  add_output(app, settings.output);
  add_policies(app, settings.policies);
  add_run(app, settings.run);

  try {
    app.parse(argc, argv);
    refuse_idle_flags(app, settings);
    refuse_flags_beside_model(app, settings);
    choose_input(app, settings);
    OutputSettings& output = settings.output;
    if (!settings.input.path.empty() && output.labels.empty() &&
        std::ranges::count(output.paths(), "-") == 0) {
      output.labels = "-";
    }
    refuse_bad_outputs(settings);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : usage_error;
  }
  return settings;
}

}  // namespace examples
