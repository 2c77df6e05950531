#include "support/draw/svg.hpp"

#include <cmath>
#include <format>

#include "support/text.hpp"

namespace examples {
namespace {

// A tenth of a pixel is finer than the eye, and keeps files short.
std::string pixels(double value) { return rounded(std::round(value * 10) / 10, 6); }

std::string pixels(Point point) { return pixels(point.x) + ' ' + pixels(point.y); }

std::string css(Color color) { return std::format("#{:06x}", color); }

std::string escaped(std::string_view words) {
  std::string xml;
  for (const char c : printable(words, 200)) {
    if (c == '<' || c == '>' || c == '&') {
      xml += join("&#", int{c}, ';');
    } else {
      xml += c;
    }
  }
  return xml;
}

}  // namespace

Path& Path::line(Point from, Point to) {
  commands_ += 'M' + pixels(from) + 'L' + pixels(to);
  return *this;
}

Path& Path::dash(Point from, double length) {
  commands_ += 'M' + pixels(from) + 'h' + pixels(length);
  return *this;
}

Svg::Svg(double width, double height)
    : body_(join("<svg xmlns='http://www.w3.org/2000/svg' width='", width, "' height='", height,
                 "' viewBox='0 0 ", width, ' ', height,
                 "' font-family='Helvetica, Arial, sans-serif' stroke-linecap='round'>\n"
                 "<rect width='100%' height='100%' fill='white'/>\n")) {}

void Svg::stroke(const Path& path, Color color, double width, double opacity) {
  if (path.commands().empty()) return;
  body_ += join("<path fill='none' stroke='", css(color), "' stroke-width='", pixels(width),
                "' stroke-opacity='", opacity, "' d='", path.commands(), "'/>\n");
}

void Svg::frame(const Box& box) {
  body_ += join("<rect x='", box.left, "' y='", box.top, "' width='", box.width, "' height='",
                box.height, "' fill='none' stroke='", css(light_gray), "'/>\n");
}

void Svg::text(Point at, std::string_view words, const Font& font) {
  body_ +=
      join("<text transform='translate(", pixels(at), font.upright ? ")" : ") rotate(-90)",
           "' font-size='", font.size, "' fill='", css(font.color), "' text-anchor='", font.anchor,
           font.bold ? "' font-weight='bold'>" : "'>", escaped(words), "</text>\n");
}

}  // namespace examples
