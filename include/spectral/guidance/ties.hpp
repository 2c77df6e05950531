#pragma once

// The caller's pairs and labels, checked and sorted into groups.

#include "spectral/core/disjoint_sets.hpp"
#include "spectral/core/groups.hpp"

namespace spectral::detail {

inline bool has_guidance(const Options& options) {
  return !options.must_link.empty() || !options.cannot_link.empty() ||
         !options.known_labels.empty();
}

/// For a call that gives no labels.
inline void refuse_guidance(const Options& options) {
  if (!has_guidance(options)) return;
  fail(
      "must_link, cannot_link and known_labels act on labels, and embed gives none; pass them to "
      "fit, or to Spectrum::label(k, clusterer, options)");
}

/// The clusters that the known labels take, if they are to keep their numbers.
inline int known_clusters(const Options& options) {
  int highest = -1;
  for (const int label : options.known_labels) highest = std::max(highest, label);
  return std::min(highest, std::numeric_limits<int>::max() - 1) + 1;
}

inline void check_known_labels(const Options& options, int clusters) {
  if (known_clusters(options) <= clusters) return;
  const Span<const int> known(options.known_labels);
  const int* highest = std::max_element(known.begin(), known.end());
  fail("Options::known_labels[", highest - known.begin(), "] is ", *highest, "; with ", clusters,
       " clusters it must be from 0 to ", clusters - 1, ", or -1 for unknown");
}

/// Pairs of items, listed at both ends.
class Pairs {
 public:
  Pairs() = default;
  /// Pair p joins `ends[2 p]` and `ends[2 p + 1]`.
  Pairs(Array<int> ends, Index items) : ends_(std::move(ends)), ends_at_(ends_, items) {}

  /// Calls `visit(other, p)` for each pair p of the item.
  template <class Visit>
  void for_each(int item, const Visit& visit) const {
    for (const int end : ends_at_[item]) visit(ends_[end + 1 - 2 * (end % 2)], end / 2);
  }

 private:
  Array<int> ends_;
  Groups ends_at_;
};

/// Anchors are the rows that the caller named. They fall into groups that must each get one label.
/// Rivals must get different labels, and so must any two groups whose label is known.
struct Ties {
  Array<int> rows;      ///< Of the anchors.
  Array<int> group_of;  ///< For each anchor.
  Array<int> known;     ///< For each group: its label, or -1.
  Pairs rivals;         ///< Of groups, in the order of `cannot_link`.

  [[nodiscard]] int groups() const { return static_cast<int>(known.size()); }
};

inline std::string pair_text(const Edge& pair) { return text("(", pair.from, ", ", pair.to, ")"); }

/// The first few.
inline std::string pair_list(Span<const Edge> pairs) {
  const Index named = std::min<Index>(pairs.size(), 16);
  std::string words;
  for (Index p = 0; p < named; ++p) words += (p > 0 ? ", " : "") + pair_text(pairs[p]);
  return named < pairs.size() ? text(words, " and ", pairs.size() - named, " more") : words;
}

/// Reads the options of a fit, and throws if they contradict themselves.
class TieReader {
 public:
  TieReader(const Options& options, int rows)
      : options_(options), must_(options.must_link), known_(options.known_labels), rows_(rows) {
    check_pairs(options.must_link, "must_link");
    check_pairs(options.cannot_link, "cannot_link");
    if (!known_.empty() && known_.size() != rows) {
      fail("Options::known_labels has ", known_.size(),
           " entries; it needs none, or one for each of the ", rows, " rows");
    }
    for (const Edge& pair : must_) bind(pair.from, pair.to);
    Array<int> first_with(rows, -1);
    for (int row = 0; row < known_.size(); ++row) {
      const int label = known_[row];
      if (label < -1 || label >= rows) {
        fail("Options::known_labels[", row, "] is ", label,
             "; it must be -1 for unknown, or from 0 to k - 1");
      }
      if (label < 0) continue;
      if (first_with[label] < 0) first_with[label] = row;
      bind(first_with[label], row);
    }
  }

  [[nodiscard]] Ties ties() const {
    DisjointSets sets(rows_);
    for (Index end = 0; end < bound_.size(); end += 2) sets.unite(bound_[end], bound_[end + 1]);
    Array<int> group_of_row(rows_, -1);
    for (const int row : bound_) group_of_row[row] = 0;
    for (const auto& [a, b] : options_.cannot_link) group_of_row[a] = group_of_row[b] = 0;

    Ties made;
    Array<int> witness;  // for each group, a row with its known label
    for (int row = 0; row < rows_; ++row) {
      if (group_of_row[row] < 0) continue;
      const int head = sets.find(row);
      const int group = group_of_row[row] = head == row ? made.groups() : group_of_row[head];
      if (head == row) {
        made.known.push_back(-1);
        witness.push_back(row);
      }
      made.rows.push_back(row);
      made.group_of.push_back(group);
      if (known_.empty() || known_[row] < 0) continue;
      if (made.known[group] >= 0 && made.known[group] != known_[row]) {
        fail("rows ", witness[group], " and ", row, " have the known labels ", made.known[group],
             " and ", known_[row], ", which contradicts ", chain(witness[group], row));
      }
      made.known[group] = known_[row];
      witness[group] = row;
    }
    Array<int> ends;
    for (const Edge& pair : options_.cannot_link) {
      if (pair.from == pair.to) fail("cannot_link ", pair_text(pair), " parts a row from itself");
      if (group_of_row[pair.from] == group_of_row[pair.to]) {
        fail("cannot_link ", pair_text(pair), " contradicts ", chain(pair.from, pair.to));
      }
      ends.push_back(group_of_row[pair.from]);
      ends.push_back(group_of_row[pair.to]);
    }
    made.rivals = Pairs(std::move(ends), made.groups());
    return made;
  }

 private:
  void check_pairs(Span<const Edge> pairs, std::string_view field) const {
    for (Index p = 0; p < pairs.size(); ++p) {
      const auto [low, high] = std::minmax(pairs[p].from, pairs[p].to);
      if (low >= 0 && high < rows_) continue;
      fail("Options::", field, "[", p, "] is ", pair_text(pairs[p]),
           "; both rows must be from 0 to ", rows_ - 1);
    }
  }

  void bind(int a, int b) {
    bound_.push_back(a);
    bound_.push_back(b);
  }

  // The fewest statements that bind two rows together, in words.
  [[nodiscard]] std::string chain(int from, int to) const {
    const Pairs bonds(bound_, rows_);
    Array<std::pair<int, int>> step(rows_, {-1, -1});  // towards `to`: the next row, and the pair
    Array<int> queue(1, to);
    for (Index next = 0; step[from].first < 0; ++next) {
      bonds.for_each(queue[next], [&](int row, int pair) {
        if (row == to || step[row].first >= 0) return;
        step[row] = {queue[next], pair};
        queue.push_back(row);
      });
    }
    std::string words;
    for (int row = from; row != to; row = step[row].first) {
      const auto [next, pair] = step[row];
      words += row == from ? "" : ", ";
      words += pair < must_.size()
                   ? "must_link " + pair_text(must_[pair])
                   : text("the known label ", known_[row], " of rows ", row, " and ", next);
    }
    return words;
  }

  const Options& options_;
  Span<const Edge> must_;
  Span<const int> known_;
  int rows_;
  Array<int> bound_;  // the ends of `must_link`, then of pairs that share a known label
};

}  // namespace spectral::detail
