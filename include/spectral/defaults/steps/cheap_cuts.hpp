#pragma once

// Whether a cut parts two groups, or only halves one.

#include <numbers>

#include "spectral/clusterer/partition.hpp"
#include "spectral/defaults/kinds.hpp"
#include "spectral/defaults/steps/valleys.hpp"
#include "spectral/eigen/precompiled.hpp"

namespace spectral::detail {

/// Whether some threshold on a smooth function of the vertices is a cheap cut. Its Rayleigh
/// quotient is lambda; the cheapest cut costs about lambda if it parts two clusters, and 2 acos(1 -
/// lambda) / pi if it halves a Gaussian of any shape. `usual` says how near the first it must be.
/// Only `members` take part.
inline bool has_cheap_threshold(const Graph& graph, Span<const int> members,
                                Span<const double> values, double usual, Run& run) {
  constexpr Index levels = 255;
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  if (!(*high > *low)) return false;
  Array<float> place(graph.size(), -1.0F);
  for (Index m = 0; m < members.size(); ++m)
    place[members[m]] = static_cast<float>((values[m] - *low) / (*high - *low) * levels);

  // For each level: the volume, its change in the cut, and the sums for the Rayleigh quotient.
  const RowMatrix<double> zero = RowMatrix<double>::Zero(levels + 1, 5);
  const Block<double> sums = run.parallel_sum(members.size(), graph.grain(), zero,
                                              [&](Index begin, Index end, RowMatrix<double>& part) {
    for (const int i : members.slice(begin, end)) {
      const double own = place[i];
      const auto level = static_cast<Index>(own);
      double* sum = &part(level, 0);
      graph.for_each_neighbor(i, [&](int j, double weight) {
        if (place[j] < 0) return;
        const auto other = static_cast<Index>(place[j]);
        sum[0] += weight;
        sum[1] += other > level ? weight : (other < level ? -weight : 0);
        sum[2] += weight * own;
        sum[3] += weight * own * own;
        sum[4] += weight * (own - place[j]) * (own - place[j]) / 2;
      });
    }
  });
  const Eigen::RowVectorXd totals = sums.colwise().sum();
  const double lambda = totals[4] / (totals[3] - totals[2] / totals[0] * totals[2]);
  if (!(lambda > tuning::zero_eigenvalue)) return totals[0] > 0;
  if (lambda >= 1) return false;

  double cheapest = 2;
  double volume = 0;
  double cut = 0;
  for (Index level = 0; level < levels; ++level) {
    volume += sums(level, 0);
    cut += sums(level, 1);
    const double rest = totals[0] - volume;
    if (volume > 0 && rest > 1e-9 * volume)
      cheapest = std::min(cheapest, cut / volume + cut / rest);
  }
  const double gaussian = 2 * std::acos(1 - lambda) / std::numbers::pi;
  const double reach =
      std::max(tuning::least_cheap_cut,
               usual - tuning::chance_cut / std::sqrt(static_cast<double>(members.size())));
  return cheapest < lambda * std::pow(gaussian / lambda, reach);
}

/// Whether eigenvector j, counted from 0, shows a cheap cut of the graph.
inline bool has_cheap_cut(const SolvedGraph& solved, int j, Run& run) {
  const Eigenpairs& pairs = solved.pairs;
  if (solved.kept_components > j) return true;
  if (pairs.values.size() <= j) return false;
  if (j == 1 && relative_value(pairs, j) >
                    tuning::flat_spectrum * relative_value(pairs, pairs.values.size() - 1))
    return false;
  const Array<int> members =
      indices_where(solved.graph.size(), [&](int i) { return !solved.is_stray(i); }, run);
  Array<double> values;
  for (const int i : members) values.push_back(pairs.vectors(i, j));
  return has_cheap_threshold(
      solved.graph, members, values,
      has_shapes(solved.graph) ? tuning::cheap_cut_in_shapes : tuning::cheap_cut, run);
}

/// Whether two clusters are halves of one group: the points show no valley between them, and the
/// graph no cheap cut. Between points that lie side by side, a cheap cut with no valley is chance.
inline bool are_one_group(const SolvedGraph& solved, Span<const int> labels, int a, int b,
                          Run& run) {
  const RowMatrix<double>& vectors = solved.pairs.vectors;
  const Array<int> members = indices_where(labels.size(), [&](int i) {
    return (labels[i] == a || labels[i] == b) && !solved.is_stray(i);
  }, run);
  const auto has = [&](int label) {
    return std::ranges::any_of(members, [&](int i) { return labels[i] == label; });
  };
  if (!has(a) || !has(b)) return false;

  if (const Space* points = coordinates_of(solved, tuning::most_trial_columns)) {
    const Array<int> sample = labels_at(members, Random(0).sample(members.size(), 4096));
    Array<int> sides;
    Array<double> weights;
    for (const int i : sample) {
      sides.push_back(labels[i] == a ? 0 : 1);
      weights.push_back(points_at(solved.graph, i));
    }
    const Block<double> rows = coordinates_at(*points, sample);
    const Profile profile = Profiles(rows, weights, sides, 2).between(0, 1, 1, false);
    if (profile.valley) return false;
    if (profile.side_by_side() && has_shapes(solved.graph)) return true;
  }

  Block<double> sums = RowMatrix<double>::Zero(2, vectors.cols());
  std::array<double, 2> masses{};
  for (const int i : members) {
    sums.row(labels[i] == a ? 0 : 1) += solved.pencil.mass[i] * vectors.row(i);
    masses[labels[i] == a ? 0 : 1] += solved.pencil.mass[i];
  }
  Index parting = 0;  // the eigenvector that tells them apart best
  (sums.row(0) / masses[0] - sums.row(1) / masses[1]).cwiseAbs().maxCoeff(&parting);
  Array<double> values;
  for (const int i : members) values.push_back(vectors(i, parting));
  return !has_cheap_threshold(solved.graph, members, values, tuning::cheap_cut_in_part, run);
}

/// How many communities of a network lie beyond what chance makes, as far as the eigenvectors
/// reach: the negative directions of the Bethe Hessian r^2 - 1 + D - r W, with r^2 the mean degree
/// less 1 (Saade, Krzakala and Zdeborova, 2014). A random graph has one.
inline int communities_beyond_chance(const SolvedGraph& solved, Run& run) {
  const Graph& graph = solved.graph;
  const RowMatrix<double>& u = solved.pairs.vectors;
  double sum = 0;
  double squares = 0;
  const double unit = graph.degrees().maxCoeff();
  const Array<int> sample = Random(0).sample(graph.size(), 4096);
  double counted = 0;
  for (const int i : sample) {
    if (solved.is_stray(i)) continue;
    ++counted;
    graph.for_each_neighbor(i, [&](int, double weight) {
      sum += weight / unit;
      squares += (weight / unit) * (weight / unit);
    });
  }
  if (squares == 0) return 1;
  const double per_edge = sum / squares / unit;  // so that a typical edge weighs 1
  const double r = std::sqrt(std::max(sum * sum / squares / counted - 1, 1.5));

  // As u' W u = (1 - lambda) I and u' (D + shift) u = I, only u' u is still to be measured.
  const Index width = u.cols();
  const RowMatrix<double> zero = RowMatrix<double>::Zero(width, width);
  Block<double> hessian =
      run.parallel_sum(u.rows(), 256, zero, [&](Index begin, Index end, RowMatrix<double>& part) {
    for (Index first = begin; first < end; first += 256) {
      Block<double> rows = u.middleRows(first, std::min<Index>(256, end - first));
      for (Index i = 0; i < rows.rows(); ++i)
        rows.row(i) *= solved.is_stray(first + i) ? 0 : 1 / std::sqrt(per_edge);
      part += product(strided(rows).transposed(), strided(rows));
    }
  });
  hessian *= r * r - 1 - per_edge * solved.pencil.shift;
  for (Index j = 0; j < width; ++j) hessian(j, j) += 1 - r * (1 - solved.pairs.values[j]);
  return std::max(1, static_cast<int>((symmetric_eigen(hessian).values.array() < 0).count()));
}

}  // namespace spectral::detail
