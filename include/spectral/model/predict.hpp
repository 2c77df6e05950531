#pragma once

#include <vector>

#include "spectral/model/spacing.hpp"
#include "spectral/result.hpp"

namespace spectral {

struct Prediction {
  std::vector<int> labels{};
  /// The neighbours' own confidence, times the share of their votes that the label got; 0 if
  /// distant.
  std::vector<float> confidence{};
  /// Whether the point is far from all training points, so that its label is only a guess.
  std::vector<bool> distant{};
};

namespace detail {

/// What a model keeps of its training points.
template <class Scalar>
struct Trained {
  Spacing spacing;
  Scaling scaling;
  Result<Scalar> result;
};

template <class Scalar>
Trained<Scalar> trained(Spacing spacing, Scaling scaling, Result<Scalar> result) {
  return {std::move(spacing), scaling, std::move(result)};
}

struct Verdict {
  int label = 0;
  float confidence = 0;
};

/// Each voter counts with the inverse square of its distance. `rows` leads from it to its label.
inline Verdict vote(Span<const int> voters, Span<const double> lengths, Span<const int> rows,
                    Span<const int> labels, Span<const float> confidence) {
  const auto say = [&](Index t) {
    return lengths[t] > 0 ? (lengths[0] / lengths[t]) * (lengths[0] / lengths[t]) : 1;
  };
  double all = 0;
  for (Index t = 0; t < voters.size(); ++t) all += say(t);
  Verdict verdict;
  double most = 0;
  for (Index t = 0; t < voters.size() && 2 * most <= all; ++t) {
    const int label = labels[rows[voters[t]]];
    double votes = 0;
    double trusted = 0;
    for (Index u = t; u < voters.size(); ++u) {
      if (labels[rows[voters[u]]] != label) continue;
      votes += say(u);
      trusted += say(u) * confidence[rows[voters[u]]];
    }
    if (votes > most) verdict = {label, static_cast<float>(trusted / all)};
    most = std::max(most, votes);
  }
  return verdict;
}

template <class Scalar>
Prediction predict(const Trained<Scalar>& model, const Dense<Scalar>& given,
                   const Options& options) {
  const auto& space = dynamic_cast<const PointSpace<Scalar>&>(*model.spacing.space);
  if (given.cols != space.points().cols) {
    fail("the new points have ", given.cols, " columns; the model was fitted on ",
         space.points().cols);
  }
  if (given.rows == 0) return {};
  Run run(options);
  run.enter(Stage::search);
  const auto rows = static_cast<std::size_t>(checked_count(given.rows));
  const Dense<Scalar> points =
      scaled(checked_points(given, false, run).points, model.scaling, model.spacing.unit, run);
  // Searching near points one after another keeps the tree in the cache.
  Array<int> order = sequence(points.rows);
  if (points.cols <= most_ordered_columns && points.rows > 4096) {
    const Array<KeyedRow> sorted = sorted_rows(points, run);
    std::transform(sorted.begin(), sorted.end(), order.begin(), row_of);
  }

  Prediction prediction{std::vector<int>(rows), std::vector<float>(rows), {}};
  Array<std::uint8_t> distant(points.rows);
  const Span<int> labels(prediction.labels);
  const Span<float> confidence(prediction.confidence);
  constexpr Index batch = 1 << 16;
  for (Index first = 0; first < points.rows; first += batch) {
    const Span<const int> chosen =
        Span<const int>(order).slice(first, std::min(points.rows, first + batch));
    const NeighborTable table =
        space.search(points, chosen, std::min(5, space.size()), unlimited, false, run);
    run.parallel_for(chosen.size(), 1024, [&](Index begin, Index end) {
      for (Index q = begin; q < end; ++q) {
        const Span<const double> lengths = table.distances(q);
        const Span<const int> voters = table.neighbors(q);
        if (!(lengths[lengths.size() - 1] < 1e154)) {
          fail("row ", chosen[q],
               " is too far from the training points for its distance to be computed");
        }
        const Verdict verdict =
            vote(voters, lengths, space.rows(), model.result.labels, model.result.confidence);
        const bool beyond = lengths[0] > model.spacing.reach[voters[0]];
        labels[chosen[q]] = verdict.label;
        confidence[chosen[q]] = beyond ? 0 : verdict.confidence;
        distant[chosen[q]] = beyond ? 1 : 0;
      }
    });
    run.advance(static_cast<double>(first + batch) / static_cast<double>(points.rows));
  }
  prediction.distant.assign(distant.begin(), distant.end());
  run.finish();
  return prediction;
}

}  // namespace detail
}  // namespace spectral
