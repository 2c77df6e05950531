#pragma once

#include <map>
#include <spectral/spectral.hpp>

#include "matrix.hpp"

namespace spectral::test {

using Labels = std::vector<int>;

/// `sizes[0]` zeros, then `sizes[1]` ones, and so on.
inline Labels groups_of(const std::vector<int>& sizes) {
  Labels labels;
  for (int group = 0; group < std::ssize(sizes); ++group) {
    labels.insert(labels.end(), sizes[group], group);
  }
  return labels;
}

/// The same partition, numbered by first appearance.
inline Labels renumbered(Labels labels) {
  std::map<int, int> numbers;
  for (int& label : labels) {
    label = numbers.try_emplace(label, static_cast<int>(numbers.size())).first->second;
  }
  return labels;
}

inline Labels first_labels(const Labels& labels, int count) {
  return {labels.begin(), labels.begin() + count};
}

inline Labels select_labels(const Labels& labels, std::vector<int> rows) {
  for (int& row : rows) row = labels[row];
  return rows;
}

/// The adjusted Rand index: 1 for equal partitions, about 0 for unrelated ones.
inline double adjusted_rand(const Labels& a, const Labels& b) {
  std::map<int, int> in_a;
  std::map<int, int> in_b;
  std::map<std::pair<int, int>, int> in_both;
  double pairs_a = 0;
  double pairs_b = 0;
  double pairs_both = 0;
  double pairs = 0;
  for (int i = 0; i < std::ssize(a); ++i) {
    pairs_a += in_a[a[i]]++;
    pairs_b += in_b[b[i]]++;
    pairs_both += in_both[{a[i], b[i]}]++;
    pairs += i;
  }
  const double by_chance = pairs_a * pairs_b / pairs;
  return (pairs_both - by_chance) / ((pairs_a + pairs_b) / 2 - by_chance);
}

/// Names a promise of `Result` that is broken, whatever the data. Empty if there is none.
template <class Scalar>
std::string broken_promise(const Result<Scalar>& result, int rows) {
  const int k = result.clusters;
  if (std::ssize(result.labels) != rows) return concat(result.labels.size(), " labels");
  if (result.labels != renumbered(result.labels)) return "labels not in order of appearance";
  std::vector<int> sizes(1 + *std::max_element(result.labels.begin(), result.labels.end()));
  for (const int label : result.labels) ++sizes[label];
  if (std::ssize(sizes) != k) return concat(sizes.size(), " labels in use for ", k, " clusters");
  if (result.report.sizes != sizes) return "the report's sizes are not those of the labels";

  const auto& values = result.eigenvalues;
  const int solved = k > 64 && result.embedding.cols() == 1 ? 1 : k;  // many clusters need none
  if (values.size() < solved) return concat("only ", values.size(), " eigenvalues");
  if (!values.allFinite() || values[0] < 0) return "an eigenvalue is negative or not finite";
  if (!std::is_sorted(values.data(), values.data() + values.size())) return "unsorted eigenvalues";
  if (result.embedding.rows() != rows || result.embedding.cols() != solved)
    return "embedding's shape";
  if (!result.embedding.allFinite()) return "the embedding is not finite";

  if (std::ssize(result.confidence) != rows)
    return concat(result.confidence.size(), " confidences");
  for (const float confidence : result.confidence) {
    if (!(confidence >= 0 && confidence <= 1)) return concat("a confidence of ", confidence);
  }
  const Report& report = result.report;
  if (!(report.ncut >= 0 && report.ncut <= k + 1e-9)) return concat("an Ncut of ", report.ncut);
  if (!(std::abs(report.modularity) <= 1)) return concat("a modularity of ", report.modularity);
  if (!(report.gap >= 0)) return concat("a gap of ", report.gap);
  return {};
}

}  // namespace spectral::test
