#pragma once

#include <vector>

#include "spectral/model/new_points.hpp"
#include "spectral/model/spacing.hpp"
#include "spectral/model/territories.hpp"
#include "spectral/result.hpp"

namespace spectral {

struct Prediction {
  std::vector<int> labels{};
  /// The neighbours' own confidence, times the share of their votes that the label got; 0 if
  /// distant.
  std::vector<float> confidence{};
  /// Whether the point is far from all training points or from its cluster as a whole, so that its
  /// label is only a guess.
  std::vector<bool> distant{};
};

namespace detail {

/// What a model keeps of its training points.
template <class Scalar>
struct Trained {
  Spacing spacing;
  Territories territories;
  Result<Scalar> result;
};

inline bool has_territories(const Frame& frame) {
  return frame.measure == Measure::euclidean && !frame.vocabulary;
}

template <class Scalar>
Trained<Scalar> trained(Spacing spacing, Result<Scalar> result) {
  Territories territories = has_territories(spacing.frame)
                                ? territories_of(*spacing.space, result.labels, result.clusters)
                                : Territories{};
  return {std::move(spacing), std::move(territories), std::move(result)};
}

inline bool are_cluster_numbers(std::vector<int> numbers) {
  std::sort(numbers.begin(), numbers.end());
  return (numbers.empty() || numbers[0] >= 0) &&
         std::adjacent_find(numbers.begin(), numbers.end()) == numbers.end();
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
Prediction predict(const Trained<Scalar>& model, const NewPoints<Scalar>& points,
                   const Options& options) {
  constexpr int most_voters = 5;
  const Space& space = *model.spacing.space;
  const Index size = checked_size(points, model.spacing.frame);
  if (size == 0) return {};
  Run run(options);
  run.enter(Stage::search);
  const Queries queries = queries_of(points.given, model.spacing.frame, run);
  const auto* dense = std::get_if<Dense<Scalar>>(&queries.coordinates);

  // An empty row is not searched for. It keeps these values, as it would in a fit.
  const auto rows = static_cast<std::size_t>(size);
  const int lent = Span<const int>(model.result.labels)[space.rows()[0]];
  run.hold_memory(9.0 * static_cast<double>(size));
  Prediction prediction{std::vector<int>(rows, lent), std::vector<float>(rows), {}};
  Array<std::uint8_t> distant(size, 1);
  const Span<int> labels(prediction.labels);
  const Span<float> confidence(prediction.confidence);
  constexpr Index batch = 1 << 16;
  for (Index first = 0; first < queries.order.size(); first += batch) {
    const Span<const int> chosen =
        Span<const int>(queries.order).slice(first, std::min(queries.order.size(), first + batch));
    const NeighborTable table = space.nearest_to(
        queries.coordinates, chosen, std::min(most_voters, space.size()), unlimited, false, run);
    run.parallel_for(chosen.size(), 1024,
                     [&, unrelated = space.unrelated()](Index begin, Index end) {
      for (Index q = begin; q < end; ++q) {
        const Span<const double> lengths = table.distances(q);
        if (!is_finite(lengths[lengths.size() - 1]) || lengths[lengths.size() - 1] >= 1e154) {
          fail("row ", chosen[q],
               " is too far from the training points for its distance to be computed");
        }
        const Index related =
            std::lower_bound(lengths.begin(), lengths.end(), unrelated) - lengths.begin();
        const Span<const int> voters = table.neighbors(q).slice(0, std::max<Index>(1, related));
        const Verdict verdict =
            vote(voters, lengths, space.rows(), model.result.labels, model.result.confidence);
        const bool beyond = related == 0 || lengths[0] > model.spacing.reach[voters[0]] ||
                            (dense && lengths[0] > model.spacing.close[voters[0]] &&
                             model.territories.excludes(dense->row(chosen[q]), verdict.label));
        labels[chosen[q]] = verdict.label;
        confidence[chosen[q]] = beyond ? 0 : verdict.confidence;
        distant[chosen[q]] = beyond ? 1 : 0;
      }
    });
    run.advance(static_cast<double>(first + batch) / static_cast<double>(size));
  }
  prediction.distant.assign(distant.begin(), distant.end());
  run.finish();
  return prediction;
}

}  // namespace detail
}  // namespace spectral
