#pragma once

// Borders from the means of the clusters, which average out the noise in single neighbours.

#include "spectral/clusterer/partition.hpp"
#include "spectral/defaults/kinds.hpp"
#include "spectral/space/cells/tile.hpp"
#include "spectral/space/centroids.hpp"

namespace spectral::detail {

/// Repeats `step(labels, sizes)`, which gives new labels, until they settle. They are kept only if
/// no cluster empties and the cut stays affordable, as it does where clusters are round.
inline void follow_centroids(const Graph& graph, Array<int>& labels, int k, int steps,
                             Callback<Array<int>(const Array<int>&, const Array<double>&)> step,
                             Run& run) {
  const Index grain = grain_for(1) + 8 * Index{k};
  const auto sizes_of = [&](const Array<int>& of) {
    return Array<double>(run.parallel_sum(of.size(), grain, Eigen::VectorXd::Zero(k).eval(),
                                          [&](Index begin, Index end, Eigen::VectorXd& sizes) {
      for (Index i = begin; i < end; ++i) sizes[of[i]] += points_at(graph, i);
    }));
  };
  Array<int> now = labels;
  for (int done = 0; done < steps; ++done) {
    Array<int> next = step(now, sizes_of(now));
    const Array<double> sizes = sizes_of(next);
    const Index moved =
        run.parallel_sum(next.size(), grain, Index{0}, [&](Index begin, Index end, Index& sum) {
      for (Index i = begin; i < end; ++i) {
        if (sizes[now[i]] == 0) next[i] = now[i];
        sum += next[i] != now[i] ? 1 : 0;
      }
    });
    if (moved == 0 && done == 0) return;
    now = std::move(next);
    if (static_cast<double>(moved) <= tuning::settled_share * static_cast<double>(now.size()))
      break;
  }
  const Partition rival(graph, std::move(now), k, run);
  const double before = Partition(graph, labels, k, run).total(&Partition::Cluster::cut);
  if (rival.smallest() > 0 &&
      rival.total(&Partition::Cluster::cut) <= tuning::cut_for_centroids * before)
    labels = rival.labels();
}

/// The steps of voting that labels need. A clear gap shows that the clusters are right, but not
/// their members if the average vertex is in doubt, as among short documents.
inline int votes_needed(const Graph& graph, Span<const int> labels, bool clear) {
  if (!clear) return tuning::centroid_steps;
  double spare = 0;
  for (const int i : Random(0).sample(graph.size(), 256))
    spare += (1 - tuning::sure_share) * graph.degrees()[i] - weight_leaving(graph, labels, i);
  return spare < 0 ? tuning::final_steps : 0;
}

/// In a cloud, a point follows its neighbours' vote plus the nearness of each centroid, counted in
/// units of the mean lead of the nearest. A point is left out of its own centroid.
inline void vote_with_centroids(const SolvedGraph& solved, Array<int>& labels, int k, int steps,
                                Run& run) {
  const Space* points = coordinates_of(solved);
  const Graph& graph = solved.graph;
  if (points == nullptr || graph.facts().dimension <= tuning::cloud_dimension || steps == 0) return;
  const Array<int> all = sequence(graph.size());
  const bool directions = std::ranges::all_of(Random(0).sample(graph.size(), 16), [&](int i) {
    return std::abs(points->squared_length(i) - 1) < 1e-5;
  });
  const double mean_degree = graph.degrees().sum() / points_in(graph);

  follow_centroids(graph, labels, k, steps, [&](const Array<int>& now, const Array<double>& sizes) {
    const Block<double> sums = sums_by_label(*points, now, graph.vertex_weights(), k, run);
    Array<double> squares(k);
    for (int c = 0; c < k; ++c) squares[c] = sums.row(c).squaredNorm();
    Block<double> nearness = allocate<double>(graph.size(), k);
    Array<double> lead(graph.size());
    for_each_product(*points, all, sums, [&](Index i, Span<const double> products) {
      const double own = points->squared_length(static_cast<int>(i));
      std::array<double, 2> best{-1e300, -1e300};
      for (int c = 0; c < k; ++c) {
        const double out = c == now[i] && sizes[c] > points_at(graph, i) ? points_at(graph, i) : 0;
        const double dot = products[c] - out * own;
        const double square = std::max(squares[c] + out * (out * own - 2 * products[c]), 1e-300);
        const double size = std::max(sizes[c] - out, 1e-30);
        const double value = nearness(i, c) =
            directions ? dot / std::sqrt(square) : (dot - square / size / 2) / size;
        best = {std::max(best[0], value), std::max(best[1], std::min(best[0], value))};
      }
      lead[i] = best[0] - best[1];
    }, run);
    const double unit = sum_of(lead.data(), lead.size()) / graph.size();

    Array<int> next = now;
    run.parallel_for(unit > 0 ? graph.size() : 0, graph.grain(), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        double* score = &nearness(i, 0);
        const double say = unit / (mean_degree * points_at(graph, i));
        graph.for_each_neighbor(i, [&](int j, double weight) { score[now[j]] += say * weight; });
        next[i] = static_cast<int>(std::max_element(score, score + k) - score);
      }
    });
    return next;
  }, run);
}

/// Among many clusters, a point in doubt goes to the nearest centroid that a neighbour belongs to.
inline void move_to_near_centroids(const SolvedGraph& solved, Array<int>& labels, int k, Run& run) {
  const Space* points = coordinates_of(solved, most_points);
  if (points == nullptr) return;
  const Graph& graph = solved.graph;
  const int steps = has_shapes(graph) ? tuning::quick_steps : tuning::final_steps;
  follow_centroids(graph, labels, k, steps, [&](const Array<int>& now, const Array<double>& sizes) {
    Block<double> means = sums_by_label(*points, now, graph.vertex_weights(), k, run);
    for (int c = 0; c < k; ++c) means.row(c) /= sizes[c] > 0 ? sizes[c] : 1;
    Array<int> next = now;
    run.parallel_for(graph.size(), graph.grain() + k / 16, [&](Index begin, Index end) {
      Tally towards(k);
      Array<double> point(means.cols());
      for (auto i = static_cast<int>(begin); i < end; ++i) {
        const double others = sizes[now[i]] - points_at(graph, i);
        const double doubt = (1 - tuning::sure_share) * graph.degrees()[i];
        if (weight_leaving(graph, now, i) <= doubt || !(others > 0)) continue;
        towards.count(graph, i, [&](int j) { return now[j]; });
        points->read(i, point.data());
        // A mean of few points lies farther from a newcomer than from its own, and one of the
        // others farther still. These factors make both count alike (Hartigan's rule).
        const auto cost = [&](int c, double size_after) {
          return squared_distance(point.data(), &means(c, 0), means.cols()) *
                 (sizes[c] / size_after);
        };
        std::pair<double, int> best{cost(now[i], others), now[i]};
        for (const int c : towards.groups()) {
          if (c != now[i]) best = std::min(best, {cost(c, sizes[c] + points_at(graph, i)), c});
        }
        next[i] = best.second;
      }
    });
    return next;
  }, run);
}

}  // namespace spectral::detail
