#pragma once

// What was unusual about a fit, and what to change, in plain words.

#include "spectral/pipeline/decomposition.hpp"

namespace spectral::detail {

inline void note_count(const Decomposition& decomposition, const ClusterCount& count,
                       const ChosenCount& chosen, Run& run) {
  const int k = chosen.clusters;
  if (k < count.least(std::numeric_limits<int>::max())) {
    run.note("There are only ", k, " distinct points, and copies share a label, so there are only ",
             k, " clusters.");
  }
  if (chosen.beyond_most) {
    run.note("The data shows more than ", k,
             " clusters, so max is too low; raise max to see them all.");
  } else if (k == decomposition.most() && k < decomposition.distinct() &&
             chosen.candidates.size() > 1) {
    run.note(
        "The count chosen is the largest allowed; raise max to see whether there are more "
        "clusters.");
  }
}

inline void note_components(const Decomposition& decomposition, int clusters, Run& run) {
  const Report& report = run.report();
  const SolvedGraph& solved = decomposition.solved();
  if (solved.pairs.nullity > clusters) {
    run.note(
        "The graph has ", report.components, " components, more than the ", clusters,
        " clusters, so whole components were merged. ",
        solved.graph.facts().follows_points
            ? "A larger k would keep more of them apart."
            : "Raise k, or connect the graph with more neighbours or a larger radius or sigma.");
  } else if (report.strays > 0) {
    run.note(report.strays, " stray points, ",
             decomposition.empty_rows.empty() ? "" : "in empty rows or ",
             "in components too small to be clusters, were left out of the eigenproblem and have "
             "confidence 0.");
  }
}

/// Without a gap after eigenvalue k, clusters are in doubt if their points are, or if much weight
/// crosses their borders. Long, thin clusters have no gap either, but pass both tests.
inline void note_separation(const SolvedGraph& solved, const ClusterCount& count, int k,
                            double confidence, Run& run) {
  constexpr double wide_gap = 2;
  constexpr double no_gap = 1.1;
  constexpr double sure = 0.8;
  constexpr double unsure = 0.6;
  constexpr double leaky = 0.02;
  const Report& report = run.report();
  const bool solved_enough = k < solved.pairs.values.size();
  const double gap = solved_enough ? gap_after(solved.pairs, k) : 1;
  if (k == 1 || solved.pairs.nullity > k || gap > wide_gap) return;

  const double leaking = report.ncut / k;
  const char* advice = count.is_rule() ? "." : "; AutoK scores other counts.";
  if (solved_enough && gap < no_gap && confidence < sure) {
    run.note("Eigenvalues ", k, " and ", k + 1,
             " are within 10 %, so other partitions are about as good. The data may not have ", k,
             " clusters", advice);
  } else if (confidence < unsure ||
             (solved_enough && leaking > leaky && confidence < 1 - leaking)) {
    run.note("The clusters are not clearly apart: on average ", std::round(100 * leaking),
             " % of a cluster's weight leaves it, and the mean confidence is ",
             std::round(100 * confidence) / 100, ". The data may not have ", k, " clusters",
             advice);
  }
  if (const auto worst = std::max_element(report.conductance.begin(), report.conductance.end());
      *worst > 0.5 && solved_enough) {
    run.note("Cluster ", worst - report.conductance.begin(),
             " has more weight to the others than within itself; try a smaller k.");
  }
}

/// Where the mass does not follow the degrees, a vertex of low degree is a low mode by itself.
inline void note_low_degree(const SolvedGraph& solved, int k, Run& run) {
  const Pencil& pencil = solved.pencil;
  if (pencil.unit_rows || k > solved.pairs.count || pencil.mass == solved.graph.degrees()) return;
  const double last = solved.pairs.values[k - 1] - solved.pairs.values[0];
  if (last > 0 && last > 0.5 * (solved.graph.degrees().array() / pencil.mass.array()).minCoeff()) {
    run.note("Eigenvalue ", k,
             " is not well below the smallest degree, so its eigenvector may single out one point. "
             "Use RandomWalkLaplacian.");
  }
}

inline void add_notes(const Decomposition& decomposition, const ClusterCount& count,
                      const ChosenCount& chosen, Span<const float> confidence, Run& run) {
  const double mean = std::accumulate(confidence.begin(), confidence.end(), 0.0) /
                      static_cast<double>(confidence.size());
  note_count(decomposition, count, chosen, run);
  note_components(decomposition, chosen.clusters, run);
  note_separation(decomposition.solved(), count, chosen.clusters, mean, run);
  note_low_degree(decomposition.solved(), chosen.clusters, run);
}

}  // namespace spectral::detail
