#pragma once

// Every tuned constant of the defaults, with its reason.

#include "spectral/core/types.hpp"

namespace spectral::detail::tuning {

// What kind of data it is.

/// Above this measured dimension, distances say little about density. Fewer points than
/// `least_for_dimension` cannot show that, unless they are a cloud.
inline constexpr double high_dimension = 4;
inline constexpr int least_for_dimension = 65;
/// Above this dimension, data is a cloud: a point's neighbours say less about it than centroids do.
inline constexpr double cloud_dimension = 24;
/// Above this many clusters, k eigenvectors cost more than all else, and a merge tree does as well.
inline constexpr int many_clusters = 64;
/// A group with less than this share of an average cluster's points is tiny.
inline constexpr double tiny_share = 0.1;
/// One or two points are not a group.
inline constexpr double least_group = 3;

// The graph.

/// Enough to keep a random sample of a plane connected, and what one vector register holds.
inline constexpr int neighbors = 16;
/// On a curve, more than these may reach across to the next strand. It is a curve if the nearest
/// four show at most `curve_dimension`; for random points in a plane they show 1.7.
inline constexpr int curve_neighbors = 6;
inline constexpr double curve_dimension = 1.5;
/// A point's scale is its mean distance to this many neighbours.
inline constexpr int scale_neighbors = 10;
/// The share of its weight that an edge keeps if only one end lists it. In low dimension such an
/// edge leads from a sparse place into a dense one; in high dimension most edges are one-sided.
inline constexpr double one_sided_in_shapes = 0.1;
inline constexpr double one_sided_in_clouds = 0.6;
/// In high dimension, neighbour r = 0, 1, ... counts (r + rank_offset)^-rank_power: distances
/// hardly differ there, but their order still tells.
inline constexpr double rank_offset = 4;
inline constexpr double rank_power = 1.5;
/// The kernel's exponent in high dimension, and in low per unit of irregularity and at most.
inline constexpr double cloud_sharpness = 1.5;
inline constexpr double shape_sharpness = 0.3;
inline constexpr double most_sharpness = 5;
/// Past this exponent, weights fall ten times as slowly, and only down to the last. That keeps an
/// outlier's edges above the solver's rounding, and the shortest of them the heaviest.
inline constexpr double tail_exponent = 11.5;
inline constexpr double tail_slope = 0.1;
inline constexpr double last_exponent = 18;
/// A point's density counts only within this factor of the median, or outliers would be cut off.
inline constexpr double density_range = 10;
/// A network's degrees are raised by this share of their mean, so that its dangling trees do not
/// take the eigenvectors.
inline constexpr double regularization = 0.12;

// Near copies.

/// A clump's points are this many times nearer to each other than to the next; twice that for two.
inline constexpr double clump_jump = 3;
/// Clumps are common if sampled points get this many votes each, where a point in a clump has one
/// and in a clump of five or more four. Chance gives points on a line 0.4.
inline constexpr double clump_votes = 0.6;
/// Or if this share of the points lies in sets of up to `largest_clump` that no list leads out of.
inline constexpr double enclosed_share = 0.15;
inline constexpr int largest_clump = 512;
/// Points this near, in widths of the median clump, are a clump that touches another.
inline constexpr double clump_reach = 1.5;

/// Even one clump is merged if it is this many times tighter than the median point's neighbourhood,
/// and ordinary points, with neighbourhoods up to `clump_jump` times the median, list it.
inline constexpr double knot_tightness = 30;

// Labels from eigenvectors.

/// Eigenvalue k + 1 this many times eigenvalue k leaves no doubt. In low dimension, cutting one
/// long cluster into ever more pieces gives ratios up to 4 by itself.
inline constexpr double clear_gap = 3;
inline constexpr double clear_gap_in_shapes = 10;
/// A lesser gap is clear too if the embedded rows are this tight, and each cluster has this share
/// of the average size.
inline constexpr double fair_gap = 1.5;
inline constexpr double tight_rows = 0.85;
inline constexpr double even_share = 0.7;
/// Steps of k-means on a sample, and then on all vertices.
inline constexpr int sample_steps = 30;
inline constexpr int quick_steps = 10;
inline constexpr int final_steps = 2;
/// k-means has settled when no more than this share of the rows changes.
inline constexpr double settled_share = 1e-3;

/// Steps of evening out, and how much each whitens: this multiple of eigenvalue k + 1, in a range.
inline constexpr int evening_steps = 20;
inline constexpr double whitening = 1.5;
inline constexpr double least_whitening = 0.1;
inline constexpr double most_whitening = 0.9;
/// The evened rows have many local optima, a network's most: starts of k-means with k clusters, and
/// with more.
inline constexpr int restarts = 10;
inline constexpr int network_restarts = 20;
inline constexpr int finer_restarts = 2;
/// They run on a sample of this many rows for each cluster, and for one more.
inline constexpr Index restart_sample = 48;
/// The plain labelling's modularity counts times this power of the gap that vouches for it.
inline constexpr double gap_credit = 0.4;

/// A labelling merged from a finer one must lower log Ncut by this margin, and by this price for
/// each unit of entropy that its sizes lose, since any cut falls if the sizes grow uneven.
inline constexpr double ncut_margin = 0.2;
inline constexpr double entropy_price = 6;

// Borders from the points.

/// Beyond these, a Gaussian mixture or a trial of k-means would cost about as much as the graph.
inline constexpr Index most_mixture_columns = 32;
inline constexpr Index most_trial_columns = 512;
inline constexpr int most_trial_clusters = 16;
inline constexpr Index mixture_sample = 512;  ///< For each cluster.
inline constexpr int mixture_steps = 10;
/// The mixture may double the cut, and raise its logarithm by this for each unit of log-likelihood
/// that it gains. Overlapping blobs pass; moons and rings fail by far.
inline constexpr double cut_per_likelihood = 10;
/// It moves a point only to a cluster that holds this share of its weight.
inline constexpr double attached_share = 0.01;
/// Centroids may raise the cut this many times. Where clusters are not round they raise it more.
inline constexpr double cut_for_centroids = 3;
inline constexpr int centroid_steps = 5;
/// Up to this many clusters, every point can be compared with every centroid.
inline constexpr int most_voting_centroids = 256;
/// A vertex with this share of its weight in its own is not in doubt.
inline constexpr double sure_share = 0.9;

// Cheap cuts.

/// A valley counts if its log-likelihood ratio is this many times the logarithm of the number of
/// points. The widest chance gap reaches about once that.
inline constexpr double valley_evidence = 1.35;
/// That is the evidence against a valley this many times less deep than the one asked for.
/// A cluster of up to `few_points` cannot show that much, and only has to rule out no valley.
inline constexpr double valley_margin = 3;
inline constexpr Index few_points = 8;
/// The density in a valley over that beside it: for two groups at all, and for a straight cut that
/// may overrule the graph. Seen from the side, even a ring has a valley of 0.37.
inline constexpr double shallow_valley = 0.33;
inline constexpr double deep_valley = 0.15;
/// Two clusters lie side by side if no more than this share of the smaller is on the wrong side.
inline constexpr double side_overlap = 0.1;
/// With this many centres to spare, k-means gives one to a minority that the spectrum misses.
inline constexpr int spare_centers = 3;
/// A point is far if it lies this many times the median distance from the middle.
inline constexpr double far_ratio = 4;
/// A straight cut differs from the graph's if it takes this share of a cluster away.
inline constexpr double real_difference = 0.1;
/// A cut is cheap if it lies less than this far from the eigenvalue towards the cost of halving a
/// Gaussian, on a logarithmic scale. Sharp weights make cuts ragged and cheap in shapes, and in a
/// part of the graph a vector is no eigenvector, so its cuts beat it. Among n points chance brings
/// it nearer by `chance_cut` / sqrt n.
inline constexpr double cheap_cut = 0.78;
inline constexpr double cheap_cut_in_shapes = 0.55;
inline constexpr double cheap_cut_in_part = 0.42;
inline constexpr double chance_cut = 4;
inline constexpr double least_cheap_cut = 0.25;
/// A second eigenvalue above this share of the last one known is part of the noise.
inline constexpr double flat_spectrum = 0.8;

// The merge tree.

/// Its leaves are knit at the resolution k, but in range: they hold some points, and are fine
/// enough to count on.
inline constexpr double points_per_leaf = 20;
inline constexpr double coarse_resolution = 10;
inline constexpr int knitting_sweeps = 4;
/// Threads knit ranges of at least this many vertices, a tenth of which lie on a seam in a plane.
inline constexpr Index least_knitted_range = 8192;
/// The most groups of a contracted graph, whose spectrum is solved densely.
inline constexpr int most_coarse_groups = 160;
/// In low dimension its gaps are the graph's only if each cluster has a few groups.
inline constexpr double groups_per_shape = 6;
inline constexpr double most_shape_groups = 900;
/// Eigenvalues of splits count as alike below this, in high and in low dimension.
inline constexpr double split_floor = 0.02;
inline constexpr double split_floor_in_shapes = 0.001;
/// The eigenvalue that splitting a leaf would have, in low dimension. In high it is about 1.
inline constexpr double leaf_value_in_shapes = 0.05;
/// Groups stand out clearly if their own splits cost `clear_contrast` times those between them.
/// Leaves of any cloud reach about 3, so less counts only for many groups that form no broader
/// ones: the contracted graph has no second eigenvalue below `broad_structure`. One cluster needs
/// more.
inline constexpr double fair_contrast = 2;
inline constexpr double contrast_against_one = 4;
inline constexpr double broad_structure = 0.2;
/// A few groups that are nearly cut off lower that eigenvalue too. So above `chance_contrast` it is
/// enough that broader groups take in less than `related_share` of the weight between the groups.
/// Their crumbs may swell the count to `crumb_allowance` times `max`.
inline constexpr double chance_contrast = 3.6;
inline constexpr double related_share = 0.4;
inline constexpr double crumb_allowance = 1.25;
/// Up to this dimension, leaves stand out clearly by themselves.
inline constexpr double tree_dimension = 10;
inline constexpr double clear_contrast = 6;
/// In low dimension chance alone gives splits a contrast of 5.
inline constexpr double clear_contrast_in_shapes = 12;

/// The groups that stand out guide the cut if their number is within this factor of k. Of those,
/// one with this many times the average volume is not split to make up the count.
inline constexpr double natural_range = 2.5;
inline constexpr double giant_ratio = 4;
/// Otherwise the cut is even. Groups that are cut off merge last, and dozens of them would take the
/// clusters, so at first it passes over those with less than this share of the average volume.
inline constexpr double small_share = 0.25;

// The number of clusters.

/// Up to this `max`, the spectrum is cheap enough to be reported whole.
inline constexpr int most_reported = 20;
/// In low dimension a count scores gap * tightness^3 * (k * entropy)^0.2: eigenvalues crowd as k
/// grows, and uneven sizes make gaps cheaply. The best few by gap are labelled to measure that.
inline constexpr double tightness_power = 3;
inline constexpr double evenness_power = 0.2;
inline constexpr int most_labelled = 6;
/// The eigenvalues of one cluster grow like k^(2 / dimension), so gaps are relative up to this
/// dimension, and ever less so above it.
inline constexpr double relative_gap_dimension = 3;
/// Smaller eigenvalues all count as zero: of the graph, and of a contracted one.
inline constexpr double zero_eigenvalue = 5e-10;
inline constexpr double zero_coarse_eigenvalue = 1e-3;
/// Elsewhere a count scores its gap, less the chance that two edges lie in one cluster, less a
/// price on the root of the cut. More points make a cut surer, so the price grows with their root.
inline constexpr double gap_worth = 0.1;
inline constexpr double gap_worth_power = 0.25;
inline constexpr double least_cut_price = 0.5;
inline constexpr double most_cut_price = 1.5;
inline constexpr double points_at_unit_price = 400;
/// In a dense graph any ratio above this is a gap, as noise makes less.
inline constexpr double dense_gap = 1.5;
/// No count below a gap of this ratio is considered.
inline constexpr double counting_gap = 2.5;
/// A gap of this ratio beyond `max`, and none below, shows that `max` is too low.
inline constexpr double gap_beyond_most = 10;
/// If no more than this share of the rows lacks copies, the distinct points are all there are.
inline constexpr double unrepeated_share = 0.05;

// The eigensolver. But for the first two, these change the time and not the result.

/// If the squares of a walk's eigenvalues, the first apart, add up to less than this, as for dense
/// similarities, all that tells clusters from noise lies within a percent of 1.
inline constexpr double faint_contrast = 0.25;
inline constexpr double tolerance_when_faint = 1e-4;

/// Up to this many vertices, or this many blocks of trial vectors, a dense solve is fastest.
inline constexpr Index always_dense = 64;
inline constexpr Index dense_blocks = 4;
/// Up to this many vertices a dense solve takes seconds, and is surer than Lanczos as a last
/// resort.
inline constexpr int affordable_dense = 3000;
/// Steps after which a method hands over: if it should suit, if it only might, and the last one.
inline constexpr int solver_steps = 400;
inline constexpr int trial_steps = 150;
inline constexpr int last_resort_steps = 20000;
/// A graph is like a tree, with wide gaps, if this share of the edges in a few small balls leads to
/// new vertices. With more neighbours than `crowded_degree`, such a ball is a single hop.
inline constexpr double treelike_share = 0.6;
inline constexpr Index probed_balls = 4;
inline constexpr Index edges_per_ball = 600;
inline constexpr Index crowded_degree = 200;
/// If the block's eigenvalues reach this, a few dozen products cost less than the multilevel
/// method's projections. Those grow with the block's width, so a wide block changes over sooner.
inline constexpr double rough_value = 0.55;
inline constexpr double rough_value_of_wide_block = 0.35;
inline constexpr Index wide_block = 32;

}  // namespace spectral::detail::tuning
