#pragma once

// The constants behind `AutoK::same_within`, the links and the known labels, with their reasons.

#include "spectral/core/types.hpp"

namespace spectral::detail::tuning {

// Average linkage.

/// Up to this many points, all distances take a few hundredths of a second.
inline constexpr int exactly_linked = 2048;
/// More are first gathered into this many groups, in rounds that take this share of their offers.
inline constexpr int tabled_groups = 256;
inline constexpr double accepted_share = 0.75;
/// The mean of this many distances has a quarter of the spread of one.
inline constexpr int sampled_pairs = 16;
/// A group is compared with its best-linked neighbours, and with up to `most_compared` if none of
/// those is near enough.
inline constexpr int first_compared = 4;
inline constexpr int most_compared = 32;

// Links and known labels.

/// Clusters are redrawn this many at a time, on pieces few enough for a dense eigenproblem.
inline constexpr int redrawn_together = 48;
inline constexpr int least_pieces = 256;
inline constexpr int pieces_per_cluster = 8;
/// Modes fade from this share of eigenvalue k + 1 on, so that finer structure still has a say.
inline constexpr double fading_value = 0.5;
/// A cut of less than this share of one vertex's edges counts as free.
inline constexpr double free_cut = 0.3;
/// The likeness that two pieces get from sharing a first cluster, beside that from the graph. The
/// clusterer may have seen what the graph does not show.
inline constexpr double first_opinion = 0.2;
/// The named rows' share in the centre of their cluster. With less, k-means returns to the labels
/// that the caller corrected; with more, one odd row drags a cluster away.
inline constexpr float anchor_pull = 0.65F;
/// What it costs if all anchors object, in the logarithm of the explained spread.
inline constexpr double objection_price = 2.5;
/// One pair must not outweigh a good cluster. So one more anchor for each cluster is taken to agree
/// with any grouping, and as few anchors as this get half of the say.
inline constexpr double few_anchors = 4;
/// Merging two of k clusters loses about 1 / k of the explained spread. To disturb a cluster that
/// the caller had no objection to costs this many times as much on top.
inline constexpr double disturbance_price = 1;
/// The power of the normalised cut in a grouping's cost. It decides only between cuts of different
/// orders of magnitude, where moving a whole island is cheaper than cutting off one row.
inline constexpr double cut_power = 0.15;
/// Steps of k-means from each start, and starts. Many anchors need fewer starts, and cost more.
inline constexpr int settling_steps = 4;
inline constexpr Index most_starts = 32;
inline constexpr Index anchors_in_all_starts = 200'000;
/// A cluster that keeps this share of its volume has only had its borders moved.
inline constexpr double kept_share = 0.75;
/// A rule's count changes only if that leaves at most this share of the objections concerned.
inline constexpr double objections_left = 0.25;
/// The vertices that are searched around a row for a cheap cut. Larger islands are whole pieces.
inline constexpr Index smallest_search = 32;
inline constexpr Index largest_search = 4096;
/// An island is cut off for this share of what its anchor alone would cost. Along a curve, some gap
/// is always a little cheaper than that.
inline constexpr double island_cut = 0.05;
/// Rounds of votes that smooth a new border.
inline constexpr int smoothing_sweeps = 3;
/// The search for labels that keep all pairs apart: its steps per group and in all, and the chance
/// that it accepts one more clash in order to leave a dead end.
inline constexpr Index repair_steps = 2000;
inline constexpr Index most_repair_steps = 20'000'000;
inline constexpr double uphill_chance = 0.25;

}  // namespace spectral::detail::tuning
