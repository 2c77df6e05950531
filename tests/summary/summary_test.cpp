#include <filesystem>
#include <fstream>
#include <spectral/summary.hpp>

#include "checks.hpp"
#include "points.hpp"

namespace spectral::test {
namespace {

Summary<double> in_chunks(const Matrix& points, Index capacity, Index chunk,
                          const Options& options = {}) {
  Summary<double> summary(capacity);
  for (Index first = 0; first < points.rows(); first += chunk) {
    summary.add(points.middleRows(first, std::min(chunk, points.rows() - first)), options);
  }
  return summary;
}

Representatives<double> kept_of(const Matrix& points, Index capacity) {
  return in_chunks(points, capacity, points.rows()).representatives();
}

template <class Scalar>
std::string bytes_of(const Summary<Scalar>& summary) {
  std::ostringstream out;
  summary.save(out);
  return out.str();
}

template <class Scalar>
Summary<Scalar> summary_in(const std::string& bytes) {
  std::istringstream in(bytes);
  return Summary<Scalar>::load(in);
}

/// The weight, the sum of the first column and the sum of all squares, which no merge may change.
Matrix moments_of(const Representatives<double>& kept) {
  Matrix sums = Matrix::Zero(1, 3);
  for (int i = 0; i < kept.points.rows(); ++i) {
    sums(0, 0) += kept.weights[i];
    sums(0, 1) += kept.weights[i] * kept.points(i, 0);
    sums(0, 2) += kept.weights[i] * (kept.points.row(i).squaredNorm() + std::pow(kept.radii[i], 2));
  }
  return sums;
}

/// The weights of the representatives whose first coordinate is beyond `border`.
std::vector<double> weights_beyond(const Representatives<double>& kept, double border) {
  std::vector<double> weights;
  for (int i = 0; i < kept.points.rows(); ++i) {
    if (kept.points(i, 0) > border) weights.push_back(kept.weights[i]);
  }
  return weights;
}

double total_of(const std::vector<double>& weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

TEST_CASE("Up to its capacity a summary is the rows themselves") {
  const Matrix points = normal_points(50, 3);
  const Representatives<double> kept = in_chunks(points, 50, 7).representatives();
  CHECK(difference(kept.points, points, {0, 0}) == none);
  CHECK(kept.weights == std::vector<double>(50, 1));
}

TEST_CASE("A summary fills its capacity and keeps the rows' weight, mean and spread") {
  const int capacity = GENERATE(1, 2, 11, 34, 300);
  const int columns = GENERATE(1, 2, 19);
  const Matrix points =
      GENERATE(true, false) ? normal_points(2000, columns) : integer_points(2000, columns, 3);
  Options options;
  Rng rng(5);
  for (int i = 0; i < 2000; ++i) options.weights.push_back(rng.log_uniform(1e-3, 1e3));
  Summary<double> summary = in_chunks(points, capacity, 2000, options);
  summary.merge(in_chunks(points, 100, 2000, options));
  summary.merge(summary);
  const Representatives<double> kept = summary.representatives();
  CHECK(summary.rows() == 8000);
  CHECK(kept.points.rows() == capacity);
  const Matrix once = moments_of({points, options.weights, std::vector<double>(2000)});
  CHECK(difference(moments_of(kept), 4 * once) == none);
}

TEST_CASE("Neither chunks nor threads nor a save and load change a summary") {
  const Matrix points = normal_points(9000, GENERATE(2, 12));
  const std::string whole = bytes_of(in_chunks(points, 1500, 9000, {.threads = 1}));
  CHECK((bytes_of(in_chunks(points, 1500, 13, {.threads = 3})) == whole));
  auto resumed = summary_in<double>(bytes_of(in_chunks(points.topRows(5000), 1500, 5000)));
  resumed.add(points.bottomRows(4000));
  CHECK((bytes_of(resumed) == whole));
}

TEST_CASE("Representatives lie about as close to their rows as the best ones would") {
  // Hexagons, which are best, leave 0.160 / count on the unit square; a sample leaves 0.318.
  const Representatives<double> kept = kept_of(uniform_points(20'000, 2), 1000);
  double squares = 0;
  for (int i = 0; i < 1000; ++i) squares += kept.weights[i] * kept.radii[i] * kept.radii[i];
  CHECK(squares / 20'000 * 1000 < 0.22);
}

TEST_CASE("A summary's merges do not depend on the unit or the origin") {
  const Matrix points = integer_points(3000, GENERATE(2, 9), 1000);
  const double unit = GENERATE(0x1p-900, 0x1p900);
  const std::vector<double> weights = kept_of(points, 200).weights;
  CHECK(kept_of(points * unit, 200).weights == weights);
  const Representatives<double> moved = kept_of(points.array() + 1e12, 200);
  CHECK(total_of(moved.radii) == Approx(total_of(kept_of(points, 200).radii)).epsilon(0.02));
}

TEST_CASE("A summary keeps density: a tight group gets its share, and weights are even") {
  const Matrix tight = (1e-9 * normal_points(10'000, 2)).array() + 50;
  CHECK(weights_beyond(kept_of(stacked(tight, normal_points(10'000, 2)), 400), 25).size() >= 50);
  std::vector<double> weights = kept_of(normal_points(20'000, 2), 400).weights;
  std::sort(weights.begin(), weights.end());
  CHECK(weights[360] < 4 * weights[40]);
}

TEST_CASE("A summary keeps coverage: a rare group is not absorbed, in any order") {
  const int columns = GENERATE(2, 24);
  Matrix points = blobs({30'000, 12}, {.dimensions = columns, .apart = 16});
  if (GENERATE(false, true)) points = select_rows(points, Rng(3).permutation(30'012));
  const std::vector<double> weights = weights_beyond(kept_of(points, 1600), 10);
  CHECK(total_of(weights) == 12);
  CHECK(weights.size() >= 10);
}

TEST_CASE("In high dimension a summary keeps many groups unmixed, even beside a fill value") {
  // Within a voice the radius is about 0.7; a mixture of voices nears 1.
  std::vector<int> sizes(60, 200);
  sizes.push_back(30);
  Matrix points = voices(sizes);
  const Matrix rare = points.bottomRows(30).colwise().mean().normalized();
  points(0, 0) = 9.97e36;
  const auto kept = kept_of(select_rows(points, Rng(3).permutation(12'030)), 1500);
  double mixed = 0;
  double rare_weight = 0;
  for (int i = 0; i < 1500; ++i) {
    mixed += kept.radii[i] > 0.8 ? kept.weights[i] : 0;
    rare_weight +=
        kept.points.row(i).dot(rare.row(0)) > 0.6 && kept.points(i, 0) < 2 ? kept.weights[i] : 0;
  }
  CHECK(mixed < 120);
  CHECK(rare_weight >= 25);
}

TEST_CASE("A summary takes directions, other scalars and plain rows") {
  Summary<float> summary(1);
  summary.add(Matrix(0, 0));
  summary.add(cosine(Matrix{{3, 0}, {0, 1e-20}}));
  CHECK(summary.is_cosine());
  CHECK(difference(summary.representatives().points.cast<double>(), Matrix{{0.5, 0.5}}) == none);
  Summary<double> plain(5);
  plain.add(std::vector<std::vector<float>>{{1, 2, 3}});
  CHECK(plain.columns() == 3);
}

TEST_CASE("A summary refuses bad input and stays as it was") {
  CHECK_REJECTS("capacity is 0", Summary<float>(0));
  Summary<float> summary(2);
  const Matrix two{{1, 2}, {0, 0}};
  CHECK_REJECTS("row 1 is zero", summary.add(cosine(two)));
  summary.add(two);
  const std::string before = bytes_of(summary);
  CHECK_REJECTS("row 1, column 0 is nan", summary.add(Matrix{{1, 2}, {not_a_number, 0}}));
  CHECK_REJECTS("row 0 has a coordinate of magnitude 1e+40", summary.add(Matrix{{1e40, 2}}));
  CHECK_REJECTS("3 columns; the summary has 2", summary.add(normal_points(1, 3)));
  CHECK_REJECTS("another metric", summary.add(cosine(two)));
  CHECK_REJECTS("Euclidean distance or the cosine", summary.add(manhattan(two)));
  CHECK_REJECTS("Euclidean distance or the cosine", summary.add(standardized(two)));
  CHECK_REJECTS("weights has 1 entries", summary.add(two, {.weights = {1}}));
  CHECK_REJECTS("weights[1] is 0", summary.add(two, {.weights = {1, 0}}));
  CHECK_REJECTS("known_labels", summary.add(two, {.known_labels = {0, 1}}));
  Summary<float> wider(2);
  wider.add(normal_points(1, 3));
  CHECK_REJECTS("the other summary has 3 columns", summary.merge(wider));
  CHECK_THROWS_AS(summary.add(two, {.progress = [](Progress) { return false; }}), Cancelled);
  CHECK((bytes_of(summary) == before));
}

TEST_CASE("A summary stays within the bytes that it states") {
  const Matrix points = normal_points(20'000, GENERATE(2, 40));
  const auto bytes = static_cast<std::uint64_t>(Summary<double>::bytes_for(3000, points.cols()));
  CHECK(in_chunks(points, 3000, 20'000, {.threads = 1, .memory_limit = bytes}).size() == 3000);
  CHECK_THROWS_AS(in_chunks(points, 3000, 20'000, {.memory_limit = bytes / 4}), MemoryLimitError);
}

TEST_CASE("A summary of format version 1 loads, as either scalar, and is written the same") {
  std::ifstream file(std::filesystem::path(__FILE__).replace_filename("version1.summary"),
                     std::ios::binary);
  const std::string bytes{std::istreambuf_iterator<char>(file), {}};
  const auto summary = summary_in<double>(bytes);
  const Representatives<double> kept = summary.representatives();
  CHECK(summary.capacity() == 3);
  CHECK(summary.rows() == 7);
  CHECK(difference(kept.points, Matrix{{1, 2}, {-3, 0.5}, {40, 0}}) == none);
  CHECK(kept.weights == std::vector<double>{4, 2, 1});
  CHECK(kept.radii == std::vector<double>{0.25, 0.5, 0});
  CHECK((bytes_of(summary_in<float>(bytes)) == bytes));
  CHECK(summary_in<float>(bytes_of(Summary<double>(9))).capacity() == 9);
}

TEST_CASE("A saved summary whose fields disagree is refused") {
  const auto load = [](Index capacity, Index columns, double coordinate, double weight) {
    std::stringstream stream;
    detail::write_summary<double>(
        stream, {capacity,
                 1,
                 false,
                 {columns, detail::Array<double>(2, coordinate), detail::Array<double>(1, weight),
                  detail::Array<double>(1, 0.0)}});
    return Summary<float>::load(stream);
  };
  CHECK(load(5, 2, 1, 1).rows() == 1);
  CHECK_FAILS_WITH(FormatError, "capacity", load(0, 2, 1, 1));
  CHECK_FAILS_WITH(FormatError, "sizes disagree", load(5, 3, 1, 1));
  CHECK_FAILS_WITH(FormatError, "coordinate is out", load(5, 2, not_a_number, 1));
  CHECK_FAILS_WITH(FormatError, "as float", load(5, 2, 1e99, 1));
  CHECK_FAILS_WITH(FormatError, "weight", load(5, 2, 1, -1));
}

}  // namespace
}  // namespace spectral::test
