#pragma once

// Every tuned constant of the defaults, with its reason.

#include "spectral/core/types.hpp"

namespace spectral::detail::tuning {

/// A group with less than this share of an average cluster's points is tiny.
inline constexpr double tiny_share = 0.1;

/// Above this measured dimension, distances say little about density.
inline constexpr double high_dimension = 4;

// The eigensolver. These change the time, not the result.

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
