#include "support/draw/axes.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <vector>

#include "support/text.hpp"

namespace examples {
namespace {

struct Tick {
  double value;
  std::string text;
};

// Multiples of 1, 2 or 5 times a power of ten, about `count` of them at most.
std::vector<Tick> ticks(double center, double reach, double count, double least_step) {
  const double rough = std::max(2 * reach / count, least_step);
  const double power = std::pow(10.0, std::floor(std::log10(rough)));
  double step = power;
  for (const double multiple : {2, 5, 10}) {
    if (step < rough) step = multiple * power;
  }
  // All of an axis's ticks share one notation.
  const double largest = std::abs(center) + reach;
  const bool plain = step >= 1e-5 && largest < 1e7;
  const double digits = std::floor(std::log10(plain ? 1 : largest)) - std::floor(std::log10(step));
  const auto notation = plain ? std::fixed : std::scientific;
  const auto precision = std::setprecision(static_cast<int>(std::fmin(17, std::fmax(0, digits))));

  std::vector<Tick> found;
  const double first = std::ceil((center - reach) / step);
  for (int i = 0; i <= count; ++i) {
    const double value = (first + i) * step;
    if (value > center + reach) break;
    found.push_back({value, value == 0 ? "0" : join(notation, precision, value)});
  }
  return found;
}

}  // namespace

Axes::Axes(const Box& box, std::span<const Point> points, Aspect aspect) : box_(box) {
  for (const auto axis : {&Point::x, &Point::y}) {
    const auto [low, high] = std::ranges::minmax(points, {}, axis);
    center_.*axis = (low.*axis / 2) + (high.*axis / 2);
    const double half = high.*axis - center_.*axis;
    // A spread that is only rounding must not be blown up to fill the frame.
    const double magnitude = std::abs(center_.*axis);
    reach_.*axis = half > 1e-12 * magnitude ? 1.08 * half : std::max(magnitude, 1.0);
  }
  const double stretch = (reach_.x / box.width) / (reach_.y / box.height);
  // Columns in very different units would be squeezed into a line.
  if (aspect == Aspect::equal && stretch > 0.1 && stretch < 10) {
    reach_ = {reach_.x / std::min(stretch, 1.0), reach_.y * std::max(stretch, 1.0)};
  }
}

Point Axes::operator()(Point data) const {
  return {box_.left + (box_.width * (1 + ((data.x - center_.x) / reach_.x)) / 2),
          box_.top + (box_.height * (1 - ((data.y - center_.y) / reach_.y)) / 2)};
}

void Axes::draw_frame(Svg& svg, std::string_view title) const {
  svg.frame(box_);
  svg.text({box_.left, box_.top - 8}, title, {.size = 13, .color = ink});
}

void Axes::draw_x_ticks(Svg& svg, std::string_view name, double least_step) const {
  Path marks;
  const double count = std::max(5.0, box_.width / 60);
  for (const Tick& tick : ticks(center_.x, reach_.x, count, least_step)) {
    const double x = (*this)({tick.value, center_.y}).x;
    marks.line({x, box_.bottom()}, {x, box_.bottom() + 4});
    svg.text({x, box_.bottom() + 16}, tick.text, {.size = 11, .anchor = "middle"});
  }
  svg.stroke(marks, light_gray, 1);
  svg.text({box_.left + (box_.width / 2), box_.bottom() + 32}, name, {.anchor = "middle"});
}

void Axes::draw_y_ticks(Svg& svg, std::string_view name) const {
  Path marks;
  for (const Tick& tick : ticks(center_.y, reach_.y, std::max(5.0, box_.height / 50), 0)) {
    const double y = (*this)({center_.x, tick.value}).y;
    marks.dash({box_.left - 4, y}, 4);
    svg.text({box_.left - 7, y + 4}, tick.text, {.size = 11, .anchor = "end"});
  }
  svg.stroke(marks, light_gray, 1);
  svg.text({box_.left - 56, box_.top + (box_.height / 2)}, name,
           {.anchor = "middle", .upright = false});
}

}  // namespace examples
