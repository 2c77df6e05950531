#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace examples {

struct Point {
  double x = 0;
  double y = 0;
};

/// In pixels, from the top left.
struct Box {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
};

using Color = std::uint32_t;  ///< 0xRRGGBB
inline constexpr Color ink = 0x24292F;
inline constexpr Color gray = 0x6E7781;
inline constexpr Color light_gray = 0xD0D7DE;

/// Strokes in one style. Their ends are round, so one of no length is a dot.
class Path {
 public:
  Path& line(Point from, Point to);
  Path& dot(Point at) { return dash(at, 0); }
  Path& dash(Point from, double length);
  [[nodiscard]] const std::string& commands() const { return commands_; }

 private:
  std::string commands_;
};

struct Font {
  double size = 12;
  Color color = gray;
  std::string_view anchor = "start";  ///< Or "middle" or "end".
  bool bold = false;
  bool upright = true;
};

/// A picture on a white ground, which reads on dark pages too.
class Svg {
 public:
  Svg(double width, double height);

  void stroke(const Path& path, Color color, double width, double opacity = 1);
  void frame(const Box& box);
  /// Any bytes are safe: they are shown, never read as markup.
  void text(Point at, std::string_view words, const Font& font = {});
  [[nodiscard]] std::string finish() const { return body_ + "</svg>\n"; }

 private:
  std::string body_;
};

}  // namespace examples
