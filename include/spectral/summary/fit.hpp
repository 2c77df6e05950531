#pragma once

// From a summary to a model, by a weighted fit of its representatives.

#include <map>

#include "spectral/count/cluster_count.hpp"
#include "spectral/model.hpp"
#include "spectral/summary.hpp"

namespace spectral::detail {

/// In high dimension, means lie far closer to each other than to their rows. A new row may be this
/// many radii further away before it is distant.
inline constexpr double radii_in_reach = 1.5;

template <class Scalar>
Model<Scalar> widened(const Model<Scalar>& model, Span<const double> radii) {
  Trained<Scalar> trained = model.trained();
  Spacing& spacing = trained.spacing;
  for (Index i = 0; i < spacing.reach.size(); ++i) {
    const double radius = radii[spacing.space->rows()[i]] / spacing.frame.unit;
    spacing.close[i] = std::hypot(spacing.close[i], radii_in_reach * radius);
    spacing.reach[i] = std::hypot(spacing.reach[i], radii_in_reach * radius);
  }
  return Model<Scalar>(std::move(trained));
}

template <class Pipeline, class Scalar>
Model<Scalar> summary_model(const Pipeline& pipeline, const Summary<Scalar>& summary,
                            const ClusterCount& k, Options options) {
  if (summary.rows() == 0) fail("the summary is empty; add rows before fitting it");
  refuse_row_options(options);
  if (!options.weights.empty()) fail("a summary has its own weights; pass yours to Summary::add");
  Representatives<Scalar> kept = summary.representatives(options);
  if (std::ranges::any_of(kept.weights, [](double weight) { return weight != 1; })) {
    options.weights = std::move(kept.weights);
  }
  const Data<Scalar> data =
      summary.is_cosine() ? cosine(std::move(kept.points)) : euclidean(std::move(kept.points));
  return widened(pipeline.fit_model(data, k, options), kept.radii);
}

/// How many points of each old cluster each new cluster holds: {{old, new}, count}.
template <class Scalar>
std::map<std::pair<int, int>, int> overlaps(const Model<Scalar>& model,
                                            const Model<Scalar>& previous, const Options& options) {
  const Spacing& before = previous.trained().spacing;
  const Frame& now = model.trained().spacing.frame;
  if (before.frame.scaling != now.scaling || before.frame.measure != now.measure ||
      before.space->columns() != now.columns) {
    fail("the previous model has other columns or another metric than the summary");
  }
  RowMatrix<double> points(before.space->size(), now.columns);
  for (int i = 0; i < points.rows(); ++i) before.space->read(i, &points(i, 0));
  points *= before.frame.unit;
  const Prediction found = model.assess(points, options);
  const Span<const int> old_labels = previous.result().labels;
  std::map<std::pair<int, int>, int> counts;
  for (std::size_t i = 0; i < found.labels.size(); ++i) {
    const int row = before.space->rows()[static_cast<Index>(i)];
    if (!found.distant[i]) ++counts[{old_labels[row], found.labels[i]}];
  }
  return counts;
}

/// Each old cluster offers its number to the new one that holds most of it, and that takes the
/// offer with the most points. The others get numbers above all the old ones.
template <class Scalar>
Model<Scalar> numbered_like(const Model<Scalar>& model, const Model<Scalar>& previous,
                            const Options& options) {
  struct Offer {
    int cluster = 0;
    int points = 0;
  };
  const Span<const int> old_numbers = previous.numbers();
  Array<Offer> made(old_numbers.size(), Offer{});
  for (const auto& [pair, points] : overlaps(model, previous, options)) {
    if (points > made[pair.first].points) made[pair.first] = {pair.second, points};
  }
  Array<Offer> taken(model.result().clusters, Offer{});
  for (int old = 0; old < made.size(); ++old) {
    const auto [heir, points] = made[old];
    if (points > taken[heir].points) taken[heir] = {old, points};
  }
  int highest = *std::max_element(old_numbers.begin(), old_numbers.end());
  std::vector<int> numbers;
  for (const Offer& offer : taken) {
    numbers.push_back(offer.points > 0 ? old_numbers[offer.cluster] : ++highest);
  }
  return model.renumbered(std::move(numbers));
}

}  // namespace spectral::detail
