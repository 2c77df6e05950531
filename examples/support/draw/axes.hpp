#pragma once

#include <span>
#include <string_view>

#include "support/draw/svg.hpp"

namespace examples {

enum class Aspect : bool { free, equal };

/// Maps data onto a box, so that the given points fit inside a margin.
class Axes {
 public:
  Axes(const Box& box, std::span<const Point> points, Aspect aspect = Aspect::free);

  [[nodiscard]] Point operator()(Point data) const;
  [[nodiscard]] const Box& box() const { return box_; }

  /// Draws the frame, with a title above it.
  void draw_frame(Svg& svg, std::string_view title) const;
  /// Draws round values, at least `least_step` apart, under the frame.
  void draw_x_ticks(Svg& svg, std::string_view name, double least_step = 0) const;
  void draw_y_ticks(Svg& svg, std::string_view name = {}) const;

 private:
  Box box_;
  Point center_;
  Point reach_;  // From the centre to the frame, in the data's units.
};

}  // namespace examples
