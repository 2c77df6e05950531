#pragma once

#include "spectral/clusterer/partition.hpp"
#include "spectral/clusterer/sketch.hpp"
#include "spectral/core/components.hpp"

namespace spectral {

/// The default: k-means from pivoted QR, helped by a few spare eigenvectors, and checked on the
/// graph itself. Unless the gap after eigenvalue k is clear,
/// - a tiny group does not use up a cluster, but joins the one it is best linked to;
/// - in low dimension, a finer labelling merged down by normalised cut wins if it cuts much less;
/// - in a network, vertices move to where they have more links.
class AutoClusterer {
 public:
  static constexpr std::string_view name = "AutoClusterer";

  /// The eigenvectors that it can use.
  static int eigenpairs(int clusters) { return clusters + clusters / 4 + 4; }

  [[nodiscard]] static std::vector<int> label(const Embedding& embedding) {
    using namespace detail;
    const Solution& solution = embedding.solution;
    const Eigen::VectorXd& values = solution.pairs.values;
    Run& run = embedding.run;
    const int k = embedding.clusters;
    const int width = static_cast<int>(std::min<Index>(eigenpairs(k), solution.pairs.vectors.cols()));
    const Sample sample = sample_of(solution, width, run);
    const auto sketch = [&](int count) {
      Sketch made(solution, sample, count, 30, run);
      made.diffuse(width);
      return made;
    };
    const Sketch plain = sketch(k);
    if (solution.pencil.shift > 0) {
      Partition partition(solution.graph, plain.labels_for_all(2), k, run);
      partition.raise_modularity();
      return to_vector(partition.labels());
    }
    const bool high = solution.dimension > most_low_dimension;
    if (width <= k || values[k] > (high ? 3 : 10) * values[k - 1]) return to_vector(plain.labels_for_all(2));

    const double least = tiny_share * solution.graph.size() / k;
    int count = k;
    Sketch finer = plain;
    for (int missing = embedding.chosen ? 0 : k - sizable(plain, k); missing > 0; missing = k - sizable(finer, k)) {
      count = count + missing < width ? count + missing : k;
      finer = count > k ? sketch(count) : plain;
      if (count == k) break;
    }
    if (high && count == k) return to_vector(plain.labels_for_all(3));
    Partition first(solution.graph, finer.labels_for_all(3), count, run);
    first.merge_down_to(k, least);
    if (high) return to_vector(first.labels());

    Partition second(solution.graph, Sketch(solution, sample, width, 10, run).labels_for_all(1), width, run);
    second.lower_ncut();
    second.merge_down_to(k, 0);
    second.lower_ncut();
    return to_vector((beats(second, first, least) ? second : first).labels());
  }

 private:
  static int sizable(const detail::Sketch& sketch, int k) {
    const detail::Array<double> sizes = sketch.sizes();
    const double least = detail::tiny_share * std::accumulate(sizes.begin(), sizes.end(), 0.0) / k;
    return static_cast<int>(std::count_if(sizes.begin(), sizes.end(), [&](double size) { return size >= least; }));
  }

  // Any cut can be lowered by making the sizes uneven, so a rival pays for the entropy it loses.
  static bool beats(const detail::Partition& rival, detail::Partition holder, double least) {
    const auto entropy = [](const detail::Partition& partition) {
      double sum = 0;
      for (const auto& cluster : partition.clusters()) {
        const double share = cluster.size / static_cast<double>(partition.labels().size());
        sum -= share > 0 ? share * std::log(share) : 0;
      }
      return sum;
    };
    const auto smallest = [](const detail::Partition& partition) {
      return std::min_element(partition.clusters().begin(), partition.clusters().end(), [](const auto& a, const auto& b) { return a.size < b.size; })->size;
    };
    if (smallest(rival) < std::min<double>(least, std::max(1, smallest(holder)))) return false;
    const double price = 0.2 + 6 * std::max(0.0, entropy(holder) - entropy(rival));
    if (holder.ncut() <= rival.ncut() * std::exp(price)) return false;
    holder.lower_ncut();
    return holder.ncut() > rival.ncut() * std::exp(price);
  }
};

}  // namespace spectral
