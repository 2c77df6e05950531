#include "support/samples.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

namespace examples {
namespace {

using std::numbers::pi;

// The standard fixes its engines but not its distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  int below(int limit) { return static_cast<int>(uniform() * limit); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * pi * uniform());
  }

 private:
  std::mt19937_64 engine_;
};

enum Region : std::uint8_t { sky, sun, mountain, meadow, lake };

Region region_at(double x, double y) {
  if (std::hypot((x - 0.62) / 0.27, (y - 0.84) / 0.09) < 1) return lake;
  if (y > 0.66 + (0.03 * std::sin(7 * x))) return meadow;
  if (y > 0.2 + (1.1 * std::abs(x - 0.33)) + (0.015 * std::sin(45 * x))) return mountain;
  return std::hypot((x - 0.78) / 0.09, (y - 0.22) / 0.12) < 1 ? sun : sky;
}

}  // namespace

Sample<Table<double>> moons_and_cloud(std::size_t points, std::uint64_t seed) {
  struct Shape {
    double x, y, radius, noise;
  };
  constexpr std::array shapes{Shape{0, 0, 1, 0.07}, Shape{1, 0.4, -1, 0.05},
                              Shape{2.2, -1.15, 0, 0.28}};
  constexpr std::array turns{0, 1, 1, 0, 1, 2, 0, 1, 1, 1};  // Shares of 3 : 6 : 1.

  Random random(seed);
  Sample<Table<double>> sample{.data = {.rows = points, .columns = 2}};
  for (std::size_t i = 0; i < points; ++i) {
    const int group = sample.truth.emplace_back(turns.at(i % turns.size()));
    const Shape& shape = shapes.at(static_cast<std::size_t>(group));
    const double angle = pi * random.uniform();
    sample.data(i, 0) =
        shape.x + (shape.radius * std::cos(angle)) + (shape.noise * random.normal());
    sample.data(i, 1) =
        shape.y + (shape.radius * std::sin(angle)) + (shape.noise * random.normal());
  }
  return sample;
}

Sample<Table<double>> four_gaussians(double deviation) {
  Random random(1);
  Sample<Table<double>> sample{.data = {.rows = 200, .columns = 1}};
  for (double& x : sample.data.values) {
    const int group = sample.truth.emplace_back(static_cast<int>(sample.truth.size() / 50));
    x = (2.0 * (group + 1)) + (deviation * random.normal());
  }
  return sample;
}

Sample<Table<double>> paired_blobs(int pairs, std::size_t points, std::uint64_t seed) {
  Random random(seed);
  Sample<Table<double>> sample{.data = {.rows = points, .columns = 2}};
  for (std::size_t i = 0; i < points; ++i) {
    const int group = sample.truth.emplace_back(random.below(2 * pairs));
    const int pair = group / 2;
    sample.data(i, 0) = (20.0 * pair) + random.normal();
    sample.data(i, 1) = (6.0 * (group % 2)) + random.normal();
  }
  return sample;
}

Sample<Table<float>> conversation(int speakers, std::size_t segments) {
  constexpr std::size_t dimensions = 192;
  Random random(1);
  Table<double> voices{.rows = static_cast<std::size_t>(speakers), .columns = dimensions};
  for (double& value : voices.values) value = random.normal();

  Sample<Table<float>> sample{.data = {.rows = segments, .columns = dimensions}};
  for (int speaker = 0; sample.truth.size() < segments; speaker = (speaker + 1) % speakers) {
    const std::size_t turn = 4 + static_cast<std::size_t>(random.below(12));
    sample.truth.resize(std::min(segments, sample.truth.size() + turn), speaker);
  }
  for (std::size_t i = 0; i < segments; ++i) {
    const auto speaker = static_cast<std::size_t>(sample.truth[i]);
    for (std::size_t j = 0; j < dimensions; ++j) {
      sample.data(i, j) = static_cast<float>(voices(speaker, j) + random.normal());
    }
  }
  return sample;
}

Sample<Network> planted_communities(int groups, int size, int inside) {
  Random random(1);
  Sample<Network> sample{.data = {.vertices = groups * size}};
  for (int vertex = 0; vertex < sample.data.vertices; ++vertex) {
    const int group = sample.truth.emplace_back(vertex / size);
    sample.data.names.push_back(std::to_string(vertex));
    sample.data.links.push_back({.from = vertex, .to = random.below(sample.data.vertices)});
    for (int link = 0; link < inside; ++link) {
      sample.data.links.push_back({.from = vertex, .to = (group * size) + random.below(size)});
    }
  }
  return sample;
}

Sample<Image> landscape(int width, int height) {
  constexpr std::array<std::array<double, 3>, 5> colors{
      {{120, 170, 225}, {245, 205, 90}, {125, 110, 115}, {90, 150, 70}, {70, 125, 190}}};
  Random random(1);
  Sample<Image> sample{.data = {.width = width, .height = height}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::size_t pixel = sample.truth.size();
      const double across = static_cast<double>(x) / width;
      const Region region = region_at(across, static_cast<double>(y) / height);
      sample.truth.push_back(region);
      for (std::size_t channel = 0; channel < 3; ++channel) {
        const double shaded = colors.at(region).at(channel) * (0.7 + (0.45 * across));
        sample.data.pixels(pixel, channel) =
            static_cast<std::uint8_t>(std::clamp(shaded + (6 * random.normal()), 0.0, 255.0));
      }
    }
  }
  return sample;
}

}  // namespace examples
