#pragma once

// Redraws the clusters that the caller's ties object to, a few dozen at a time.

#include "spectral/guidance/regrouping.hpp"

namespace spectral::detail {

/// Labels on their way to meeting the ties.
struct Draft {
  int clusters;
  Array<int> labels;  ///< Of the vertices.
  Array<int> wanted;  ///< For each anchor.
};

/// The clusters in an order that keeps those together that an objection joins, and how many of
/// them, from the first on, are concerned by one.
inline std::pair<Array<int>, Index> clusters_by_objection(const Draft& draft, const Ties& ties,
                                                          const Array<int>& vertices) {
  DisjointSets joined(draft.clusters);
  Array<std::uint8_t> concerned(draft.clusters, 0);
  Array<int> label_of_group(ties.groups(), -1);
  Array<int> owner(draft.clusters, -1);
  for (Index a = 0; a < vertices.size(); ++a) {
    const int group = ties.group_of[a];
    const int label = draft.labels[vertices[a]];
    if (label_of_group[group] < 0) label_of_group[group] = label;
    if (ties.known[group] >= 0 && owner[label] < 0) owner[label] = group;
    if (ties.known[group] >= 0 && owner[label] != group) concerned[label] = 1;
    if (label_of_group[group] == label) continue;
    joined.unite(label, label_of_group[group]);
    concerned[label] = concerned[label_of_group[group]] = 1;
  }
  for (int group = 0; group < ties.groups(); ++group) {
    ties.rivals.for_each(group, [&](int rival, int) {
      if (label_of_group[rival] == label_of_group[group]) concerned[label_of_group[group]] = 1;
    });
  }
  Array<std::pair<int, int>> keys;
  for (int c = 0; c < draft.clusters; ++c) {
    keys.push_back({concerned[c] != 0 ? joined.find(c) : draft.clusters, c});
  }
  std::sort(keys.begin(), keys.end());
  Array<int> order;
  for (const auto& [set, c] : keys) order.push_back(c);
  return {order, std::count(concerned.begin(), concerned.end(), 1)};
}

/// The ties among the `chosen` anchors, whose `rows` are left to fill.
inline Ties ties_among(const Ties& ties, const Array<int>& chosen) {
  Ties some;
  Array<int> number(ties.groups(), -1);
  Array<int> ends;
  for (const int anchor : chosen) {
    const int group = ties.group_of[anchor];
    if (number[group] < 0) {
      ties.rivals.for_each(group, [&](int rival, int) {
        if (number[rival] < 0) return;
        ends.push_back(number[rival]);
        ends.push_back(some.groups());
      });
      number[group] = some.groups();
      some.known.push_back(ties.known[group]);
    }
    some.group_of.push_back(number[group]);
  }
  some.rivals = Pairs(std::move(ends), some.groups());
  return some;
}

/// Redraws the clusters in `batch`, which may become up to `fewer` fewer or `more` more. Returns
/// the change in their count. Labels that fall out of use leave holes.
inline int redraw_batch(Draft& draft, Array<int> batch, int fewer, int more, const Graph& graph,
                        const Ties& ties, const Array<int>& anchor_vertices, Run& run) {
  const auto count = static_cast<int>(batch.size());
  Array<int> place(draft.clusters, -1);
  for (int c = 0; c < count; ++c) place[batch[c]] = c;
  Array<int> vertices;
  Array<int> labels;
  Array<int> number(graph.size(), -1);
  for (int i = 0; i < graph.size(); ++i) {
    if (place[draft.labels[i]] < 0) continue;
    number[i] = static_cast<int>(vertices.size());
    vertices.push_back(i);
    labels.push_back(place[draft.labels[i]]);
  }
  Array<int> anchors;
  for (int a = 0; a < anchor_vertices.size(); ++a) {
    if (number[anchor_vertices[a]] >= 0) anchors.push_back(a);
  }
  const Pieces pieces =
      pieces_of(induced_graph(graph, vertices, number, run), std::move(labels), count,
                std::max(tuning::least_pieces, tuning::pieces_per_cluster * count), run);
  Ties local = ties_among(ties, anchors);
  for (const int a : anchors) local.rows.push_back(pieces.of_vertex[number[anchor_vertices[a]]]);

  const Regrouping search(pieces, local, count, std::max(1, count - fewer), count + more, run);
  const Grouping& best = search.best();
  while (batch.size() < best.clusters) batch.push_back(draft.clusters++);
  for (Index i = 0; i < vertices.size(); ++i) {
    draft.labels[vertices[i]] = batch[best.labels[pieces.of_vertex[i]]];
  }
  for (Index a = 0; a < anchors.size(); ++a) draft.wanted[anchors[a]] = batch[best.wanted[a]];
  return best.clusters - count;
}

/// Leaves the draft with `least` to `most` clusters, of which some may be empty.
inline void redraw(Draft& draft, int least, int most, const Graph& graph, const Ties& ties,
                   const Array<int>& anchor_vertices, Run& run) {
  const auto [order, concerned] = clusters_by_objection(draft, ties, anchor_vertices);
  int count = draft.clusters;
  const Index batches = divide_up(concerned, tuning::redrawn_together);
  // Clusters that nothing objects to fill the last batch, as a merge must be paid for by a split.
  for (Index b = 0; b < batches; ++b) {
    const Index first = b * tuning::redrawn_together;
    const Index last = std::min(order.size(), first + tuning::redrawn_together);
    count += redraw_batch(draft, Array<int>(Span<const int>(order).slice(first, last)),
                          count - least, most - count, graph, ties, anchor_vertices, run);
  }
  Array<int> number(draft.clusters, -1);
  int used = 0;
  for (Array<int>* labels : {&draft.labels, &draft.wanted}) {
    for (const int label : *labels) number[label] = 0;
  }
  // Holes are closed from the top, so that most labels keep their numbers.
  for (int c = 0; c < draft.clusters; ++c) {
    if (c < count || number[c] < 0) {
      number[c] = number[c] < 0 ? -1 : c;
      continue;
    }
    while (number[used] >= 0) ++used;
    number[c] = used++;
  }
  for (Array<int>* labels : {&draft.labels, &draft.wanted}) {
    for (int& label : *labels) label = number[label];
  }
  draft.clusters = count;
}

}  // namespace spectral::detail
