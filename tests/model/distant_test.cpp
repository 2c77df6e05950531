#include "checks.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

/// Windows of one voice, whose noise is a moving sum of `overlap` frames.
Matrix windows_of(int voice, int count, int dimensions, int overlap, std::uint64_t seed) {
  const Matrix center = normal_points(1, dimensions, Rng(voice));
  const Matrix frames = normal_points(count + overlap, dimensions, Rng(seed, voice));
  return tabulate(count, dimensions, [&](int i, int j) {
    double noise = 0;
    for (int frame = i; frame < i + overlap; ++frame) noise += frames(frame, j);
    return center(0, j) + noise / std::sqrt(overlap);
  });
}

}  // namespace

TEST_CASE("A voice that the model never heard is distant, and a later turn of a known one is not") {
  const auto [dimensions, count, overlap] =
      GENERATE(table<int, int, int>({{192, 60, 1}, {192, 8, 1}, {48, 100, 1}, {192, 60, 6}}));
  CAPTURE(dimensions, count, overlap);
  const auto turn = [d = dimensions, o = overlap](int voice, int windows, std::uint64_t seed) {
    return windows_of(voice, windows, d, o, seed);
  };
  const Matrix heard = stacked(stacked(turn(1, count, 10), turn(2, count, 10)), turn(3, count, 10));
  const auto model = SpectralClustering{}.fit_model(cosine(heard), 3);
  const auto flagged = [&](const Matrix& points) {
    const std::vector<bool> distant = model.assess(points).distant;
    return std::count(distant.begin(), distant.end(), true);
  };
  CHECK(flagged(heard) == 0);
  CHECK(flagged(turn(2, 100, 11)) <= 5);
  CHECK(flagged(turn(4, 100, 11)) >= 90);
}

}  // namespace spectral::test
