#pragma once

#include <vector>

#include "spectral/pipeline/spacing.hpp"
#include "spectral/result.hpp"

namespace spectral {

struct Prediction {
  std::vector<int> labels{};
  /// The neighbours' own confidence, times the share of their votes that the label got; 0 if far.
  std::vector<float> confidence{};
  /// Whether the point is far from all training points, so that its label is only a guess.
  std::vector<bool> far{};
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

/// The nearest training points vote, each with the inverse square of its distance.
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
  if (points.cols <= low_dimension && points.rows > 4096) {
    const Array<KeyedRow> sorted = sorted_rows(points, run);
    std::transform(sorted.begin(), sorted.end(), order.begin(), row_of);
  }

  Prediction prediction{std::vector<int>(rows), std::vector<float>(rows), {}};
  Array<std::uint8_t> far(points.rows);
  const Span<const int> labels(model.result.labels);
  const Span<const float> confidence(model.result.confidence);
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
        const auto vote = [&](Index t) {
          return lengths[t] > 0 ? (lengths[0] / lengths[t]) * (lengths[0] / lengths[t]) : 1;
        };
        double all = 0;
        double most = 0;
        double trust = 0;
        for (Index t = 0; t < voters.size(); ++t) {
          const int label = labels[space.rows()[voters[t]]];
          all += vote(t);
          if (t > 0 && label == Span<int>(prediction.labels)[chosen[q]]) continue;
          double votes = 0;
          double trusted = 0;
          for (Index u = t; u < voters.size(); ++u) {
            const int row = space.rows()[voters[u]];
            votes += labels[row] == label ? vote(u) : 0;
            trusted += labels[row] == label ? vote(u) * confidence[row] : 0;
          }
          if (votes <= most) continue;
          most = votes;
          trust = trusted;
          Span<int>(prediction.labels)[chosen[q]] = label;
        }
        far[chosen[q]] = lengths[0] > model.spacing.reach[voters[0]] ? 1 : 0;
        Span<float>(prediction.confidence)[chosen[q]] =
            far[chosen[q]] != 0 ? 0 : static_cast<float>(trust / all);
      }
    });
    run.advance(static_cast<double>(first + batch) / static_cast<double>(points.rows));
  }
  prediction.far.assign(far.begin(), far.end());
  run.finish();
  return prediction;
}

}  // namespace detail
}  // namespace spectral
