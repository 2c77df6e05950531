#pragma once

// Cuts points into small groups of near ones, by k-means within k-means.

#include "spectral/core/centers.hpp"
#include "spectral/space/cells/scaler.hpp"

namespace spectral::detail {

/// The part of each point. There are enough parts for cells of `largest` points, or else 16.
inline Array<int> split_group(Addresses points, const Scaler& scaler, Index largest, Random random,
                              Run& run) {
  const auto branches =
      static_cast<int>(std::clamp<Index>(divide_up(3 * points.size(), 2 * largest), 2, 16));
  const Array<double> origin = scaler.middle(points);
  const auto gather = [&](Addresses chosen, float* norms) {
    Block<float> rows(chosen.size(), scaler.dimensions());
    scaler.shift(chosen, origin.data(), rows.data(), rows.cols(), norms);
    return rows;
  };
  Array<Address> sample;
  for (const int i :
       random.sample(points.size(), std::min<Index>(24 * branches, points.size() / 3))) {
    sample.push_back(points[i]);
  }
  Array<float> sampled(sample.size());
  Block<float> training = gather(sample, sampled.data());
  // A point far beyond the others would drag its cell's centre away, and leave all codes there
  // coarse. Such points get a part for each factor of 16 in distance.
  Array<double> sizes(sampled.size());
  std::copy(sampled.begin(), sampled.end(), sizes.begin());
  const double usual = std::max(median_of(sizes), 1e-30);
  const auto remoteness = [usual](double norm) {
    return norm < 256 * usual ? 0 : std::ilogb(norm / usual) / 8;
  };
  for (Index r = 0; r < sampled.size(); ++r) {
    if (remoteness(sampled[r]) > 0) std::fill_n(&training(r, 0), training.cols(), 0.0F);
  }
  Block<float> centers = rows_at(training, random.sample(training.rows(), branches));
  lloyd(training, {}, centers, 3, 0, run);

  const Centers table(centers);
  Array<int> part_of(points.size());
  run.parallel_for(points.size(), 64, [&](Index begin, Index end) {
    Array<float> norms(end - begin);
    const Block<float> rows = gather(points.slice(begin, end), norms.data());
    table.match(strided(rows), [&](Index r, const Centers::Match& match) {
      const int remote = remoteness(norms[r]);
      part_of[begin + r] = remote > 0 ? branches + remote : match.center;
    });
  });
  // Points that k-means cannot tell apart are halved as they come, so that the depth stays small.
  for (int part = 0; part < branches; ++part) {
    if (16 * std::count(part_of.begin(), part_of.end(), part) <= 15 * points.size()) continue;
    std::replace(part_of.begin() + points.size() / 2, part_of.end(), part, branches);
  }
  return part_of;
}

/// Cuts the groups of `members` that begin at `given` until none has more than `largest` of the
/// `points`. Returns where each then begins. Both lists close with the end of the last group.
inline Array<Index> cut_into_cells(Addresses points, Span<int> members, Span<const Index> given,
                                   const Scaler& scaler, Index largest, Run& run) {
  using Range = std::pair<Index, Index>;
  Array<Index> starts(1, members.size());
  Array<Range> open;
  for (Index at = 1; at < given.size(); ++at) open.push_back({given[at - 1], given[at]});
  while (!open.empty()) {
    Array<Array<Range>> parts(open.size());
    run.parallel_for(open.size(), 1, [&](Index at, Index) {
      auto [first, last] = open[at];
      if (last - first <= largest) return;
      const Array<int> group(members.slice(first, last));
      Array<Address> own(group.size());
      for (Index i = 0; i < group.size(); ++i) own[i] = points[group[i]];
      const Array<int> part_of =
          split_group(own, scaler, largest, Random(run.options().seed, group[0]), run);
      const Groups groups(part_of, 1 + *std::max_element(part_of.begin(), part_of.end()));
      for (Index part = 0; part < groups.size(); ++part) {
        if (!groups[part].empty()) parts[at].push_back({first, first + groups[part].size()});
        for (const int i : groups[part]) members[first++] = group[i];
      }
    });
    Array<Range> next;
    for (Index at = 0; at < open.size(); ++at) {
      if (parts[at].empty()) starts.push_back(open[at].first);
      for (const Range& part : parts[at]) next.push_back(part);
    }
    open = std::move(next);
  }
  std::sort(starts.begin(), starts.end());
  return starts;
}

}  // namespace spectral::detail
