#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "catch.hpp"
#include "support/check.hpp"
#include "support/draw/charts.hpp"
#include "support/read/source.hpp"
#include "support/text.hpp"
#include "support/write.hpp"

using namespace examples;

TEST_CASE("a user's text stays text") {
  Svg svg(10, 10);
  svg.text({}, "<b>&\x01\xE9é");
  CHECK(svg.finish().contains(">&#60;b&#62;&#38;??é</text>"));
  CHECK(printable("ééé", 2) == "éé...");
  CHECK(printable("\xC0\x80\xED\xA0\x80") == "?????");
  CHECK(csv_field("=1+2") == "'=1+2");
  CHECK(csv_field("-inf") == "'-inf");
  CHECK(csv_field("@a,b") == "\"'@a,b\"");
  CHECK(csv_field("-1.5") == "-1.5");
  CHECK(csv_field("a b") == "a b");
  CHECK(csv_field("a,\"b\"") == "\"a,\"\"b\"\"\"");
}

TEST_CASE("a plot of 100 large clusters is small, and neighbours differ in colour") {
  std::vector<Point> points;
  std::vector<int> labels;
  for (int y = 0; y < 500; ++y) {
    for (int x = 0; x < 500; ++x) {
      points.push_back({static_cast<double>(x), static_cast<double>(y)});
      labels.push_back((x / 50) + (10 * (y / 50)));
    }
  }
  Svg svg(500, 500);
  const auto colors = draw_clusters(svg, Axes({0, 0, 500, 500}, points), points, labels);
  CHECK(svg.finish().size() < 100'000);
  for (std::size_t i = 0; i < 89; ++i) {
    if (i % 10 == 9) continue;
    CHECK(std::set{colors[i], colors[i + 1], colors[i + 10], colors[i + 11]}.size() == 4);
  }
}

TEST_CASE("axes hold their points at any scale") {
  for (const double scale : {0.0, 1e-300, 1.0, 1.7e308}) {
    const std::vector<Point> points{{-scale, scale}, {scale, scale}};
    const Axes axes({0, 0, 100, 100}, points, Aspect::equal);
    for (const Point point : points) {
      CHECK(std::abs(axes(point).x - 50) <= 50);
      CHECK(axes(point).y == 50);
    }
  }
}

TEST_CASE("outputs are written all together or not at all") {
  namespace fs = std::filesystem;
  fs::remove_all("outputs");
  fs::create_directory("outputs");
  write_all({{"outputs/kept", "old"}});

  CHECK_THROWS(write_all({{"outputs/kept", "new"}, {"outputs/b", "new"}, {"outputs/no/c", "new"}}));
  CHECK(read_source("outputs/kept").bytes == "old");
  CHECK(std::distance(fs::directory_iterator("outputs"), {}) == 1);

  write_all({{"outputs/kept", "new"}});
  CHECK(read_source("outputs/kept").bytes == "new");
}

TEST_CASE("agreement is the adjusted Rand index") {
  CHECK(agreement(std::vector{0, 0, 1}, std::vector{5, 5, 2}) == 1);
  CHECK(std::abs(agreement(std::vector{0, 0, 1, 2}, std::vector{0, 0, 1, 1}) - (4.0 / 7)) < 1e-12);
  CHECK(std::abs(agreement(std::vector{0, 1, 0, 1}, std::vector{0, 0, 1, 1}) + 0.5) < 1e-12);
}
