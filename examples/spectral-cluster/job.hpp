#pragma once

#include <functional>
#include <sstream>
#include <string>
#include <utility>

#include "choices.hpp"
#include "cluster.hpp"
#include "progress_bar.hpp"
#include "scatter.hpp"
#include "support/text.hpp"

namespace examples {

/// The settings in the library's terms, and what every kind of input shares.
class Job {
 public:
  Job(const Settings& given, LabelSink label_sink);

  /// Sends a guess, or a change of plan, to the user and the report.
  void note(const std::string& text);
  [[nodiscard]] Source open(const std::string& path);
  /// Reads the files of pairs and known labels into `options`.
  void read_guidance(std::size_t rows, const std::vector<std::string>& ids);

  /// The rows of a dense or sparse matrix, under the metric that was asked for.
  template <class Matrix>
  [[nodiscard]] spectral::Data<typename Matrix::Scalar> measured(const Matrix& rows) const {
    if constexpr (spectral::DenseMatrix<Matrix>) {
      if (settings.input.standardize) return spectral::standardized(rows);
      if (settings.input.metric == Metric::manhattan) return spectral::manhattan(rows);
    }
    if (settings.input.metric == Metric::cosine) return spectral::cosine(rows);
    return spectral::euclidean(rows);
  }

  template <class Scalar>
  [[nodiscard]] Outcome outcome_of(const spectral::Result<Scalar>& result) const {
    Outcome outcome{.points = result.labels.size(),
                    .rows = {.labels = result.labels, .confidence = result.confidence},
                    .clusters = result.clusters,
                    .eigenvalues = {result.eigenvalues.begin(), result.eigenvalues.end()},
                    .report = result.report};
    if (const auto& rows = result.embedding; !settings.output.embedding.empty()) {
      outcome.embedding = {static_cast<std::size_t>(rows.rows()),
                           static_cast<std::size_t>(rows.cols()),
                           {rows.data(), rows.data() + rows.size()}};
    }
    if (!settings.output.plot.empty()) outcome.scatter = scatter_of_embedding(result);
    return outcome;
  }

  template <class Scalar>
  [[nodiscard]] Outcome outcome_of(const spectral::Model<Scalar>& model) const {
    Outcome outcome = outcome_of(model.result());
    if (!settings.output.model.empty()) {
      std::ostringstream bytes;
      model.save(bytes);
      outcome.model = std::move(bytes).str();
    }
    return outcome;
  }

  const Settings& settings;
  AnyPipeline pipeline;
  spectral::ClusterCount count;
  spectral::Options options;
  ProgressBar bar;
  LabelSink sink;
  std::vector<std::string> notes;
};

inline std::string size_of_points(std::size_t rows, std::size_t columns) {
  return count_of(rows, "point") + " in " + count_of(columns, "dimension");
}

/// An error of the library, in the command's terms.
std::string problem_in(const std::exception& error);

}  // namespace examples
