#include <spectral/space/cells/cell_space.hpp>

#include "catch.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

using detail::Address;
using detail::Array;
using detail::Cells;
using detail::CodeLine;
using detail::panel_size;
using detail::Precision;

template <class Scalar>
Array<Address> addresses_of_rows(const RowMatrix<Scalar>& points) {
  Array<Address> addresses;
  for (Index i = 0; i < points.rows(); ++i) addresses.push_back(&points(i, 0));
  return addresses;
}

/// Of every `step`th point's true neighbours, the share that the search puts within its list.
template <class Scalar>
double share_found(const RowMatrix<Scalar>& points, int count, int step, Run& run) {
  const detail::CellSpace<Scalar> space(detail::dense_view(points), detail::sequence(points.rows()),
                                        run);
  const NeighborTable table = space.nearest(count, run);
  double hits = 0;
  double asked = 0;
  for (Index i = 0; i < points.rows(); i += step, asked += count) {
    std::vector<double> lengths(points.rows());
    for (Index j = 0; j < points.rows(); ++j) {
      double sum = 0;
      for (Index c = 0; c < points.cols(); ++c) {
        const double difference = double{points(i, c)} - double{points(j, c)};
        sum += difference * difference;
      }
      lengths[j] = std::sqrt(sum);
    }
    const std::vector<double> unsorted = lengths;
    std::nth_element(lengths.begin(), lengths.begin() + count, lengths.end());
    for (const int j : table.neighbors(i)) {
      hits += j != i && unsorted[j] <= lengths[count] * (1 + 1e-12) ? 1 : 0;
    }
  }
  return hits / asked;
}

/// The pairs that an exact join compares, and the lists that it leaves with no useful bound.
template <class Scalar>
std::pair<double, int> cost_of_join(const RowMatrix<Scalar>& points, Run& run) {
  const Cells cells(addresses_of_rows(points), points.cols(), run);
  detail::CellJoin join(cells, 8, true, run);
  join.round(4, Until{0});
  join.round(cells.count(), Until{0});
  int blind = 0;
  for (Index place = 0; place < points.rows(); ++place) {
    blind += *join.candidates().bounds(place) <= 0 ? 1 : 0;
  }
  return {join.work_done(), blind};
}

template <class Scalar>
void check_fill_values() {
  const Options options{.search = Search::exact};
  Run run(options);
  RowMatrix<Scalar> points = blobs({1000, 1000, 1000}, {20, 30}).cast<Scalar>();
  const double usual = cost_of_join(points, run).first;
  const auto fill = static_cast<Scalar>(9.97e36);
  points.row(0).setConstant(fill);
  for (Index t = 1; t < 12; ++t)
    points(250 * t, t % 5) = t % 3 == 0 ? -9999 : t % 3 == 1 ? fill : -fill;

  const auto [pairs, blind] = cost_of_join(points, run);
  CHECK(pairs < 1.5 * usual);
  CHECK(blind <= 12);
  CHECK(share_found(points, 8, 25, run) == 1);
}

RowMatrix<float> small_clusters(int count, int dimensions, int clusters) {
  const Matrix centers = normal_points(clusters, dimensions, Rng(2));
  Rng rng(3);
  RowMatrix<float> points(count, dimensions);
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < dimensions; ++j) {
      points(i, j) = static_cast<float>(centers(i % clusters, j) + rng.normal());
    }
  }
  return points;
}

}  // namespace

TEST_CASE("Every kernel that this processor has gives the dot products of the codes") {
  constexpr Index size = 3 * panel_size;
  constexpr Index dimensions = 37;
  const RowMatrix<double> points = normal_points(size, dimensions);
  const Array<Address> addresses = addresses_of_rows(points);
  const detail::Scaler scaler(addresses, dimensions);
  const Array<double> zero(dimensions, 0.0);
  for (const auto& [precision, error] : {std::pair{Precision::bytes, 0.02},
                                         {Precision::small_bytes, 0.03},
                                         {Precision::shorts, 1e-4}}) {
    detail::Codes codes(3, dimensions, precision);
    const detail::Codes::Block block = codes.write(0, addresses, zero.data(), scaler);
    CHECK(block.error < error);
    for (const detail::DotKernel kernel : detail::dot_kernels(precision)) {
      for (const Index rows : {Index{1}, panel_size}) {
        constexpr Index last = panel_size - 1;
        std::vector<CodeLine> dots(size);
        kernel({block.lines, rows == 1 ? last : detail::DotTask::all, block.lines, 3,
                detail::Codes::lines_for(dimensions, precision), dots.data()});
        double worst = 0;
        for (Index r = panel_size - rows; r <= last; ++r) {
          for (Index c = 0; c < size; ++c) {
            const double dot = dots[c / panel_size * rows + r % rows][c % panel_size];
            const double found = dot * block.steps[r] * block.steps[c] * scaler.from_bound(1);
            worst = std::max(worst, std::abs(found - points.row(r).dot(points.row(c))) /
                                        (points.row(r).norm() * points.row(c).norm()));
          }
        }
        CHECK(worst <= 2.1 * block.error);
      }
    }
  }
}

TEST_CASE("A sieve is as wide as the points' hidden dimension, and there is none for noise") {
  const auto width_for = [](const RowMatrix<double>& points) -> Index {
    const Options options;
    Run run(options);
    const Cells cells(addresses_of_rows(points), points.cols(), run);
    const Array<int> rows = detail::sequence(points.rows());
    const Array<int> sample = detail::sequence(192);
    const auto sieve = detail::Sieve::fitted(
        cells, sample, detail::exact_neighbors(cells, rows.data(), sample, 16, run), run);
    return sieve ? sieve->dimensions() : 0;
  };
  CHECK(width_for(flat_cloud(4000, 128)) == 16);
  CHECK(width_for(flat_cloud(4000, 128, 44)) > 16);
  CHECK(width_for(normal_points(4000, 128)) == 0);
}

TEST_CASE("Rows that hold a fill value neither slow the search nor change its answer") {
  check_fill_values<float>();
  check_fill_values<double>();
}

TEST_CASE("Long lists of neighbours are exact too") {
  const Options options{.search = Search::exact};
  Run run(options);
  for (const int count : {35, 36, 128}) {
    CAPTURE(count);
    CHECK(share_found(small_clusters(1500, 24, 3), count, 10, run) == 1);
  }
}

TEST_CASE("Noise in 2,000 dimensions, whose distances bytes can hardly rank, keeps its recall") {
  const Options options;
  Run run(options);
  const RowMatrix<float> points = normal_points(4200, 2000).cast<float>();
  CHECK(share_found(points, 16, 45, run) > 0.96);
}

TEST_CASE("A search on bytes keeps its recall, whatever the thread count") {
  const RowMatrix<float> points = small_clusters(9000, 64, 30);
  const auto search = [&](int threads) {
    const Options options{.threads = threads};
    Run run(options);
    const double share = share_found(points, 16, 45, run);
    return std::pair(share, run.report().recall);
  };
  const auto [share, reported] = search(1);
  CHECK(share >= 0.97);
  CHECK(reported == Approx(share).margin(0.02));
  CHECK(search(3) == std::pair(share, reported));
}

TEST_CASE("Neighbours that are much nearer than their cells are wide get the finer codes") {
  const Options options;
  Run run(options);
  RowMatrix<float> points = small_clusters(9000, 64, 1);
  for (Index i = 0; i < points.rows(); ++i) points(i, 0) = static_cast<float>(3 * i);
  CHECK(Cells(addresses_of_rows(points), 64, run).precision() == Precision::shorts);
}

TEST_CASE("Refining gathers small clusters that the first cuts scatter") {
  const Options options;
  Run run(options);
  constexpr int clusters = 200;
  const RowMatrix<float> points = small_clusters(24000, 48, clusters);
  Cells cells(addresses_of_rows(points), points.cols(), run);
  const auto together = [&] {
    int count = 0;
    for (Index i = clusters; i < points.rows(); ++i) {
      count += cells.cell_at(cells.place_of(i)) == cells.cell_at(cells.place_of(i - clusters));
    }
    return count / static_cast<double>(points.rows());
  };
  const double before = together();
  detail::refine_cells(cells, detail::sequence(points.rows()).data(), run);
  CHECK(together() > before + 0.2);
}

}  // namespace spectral::test
