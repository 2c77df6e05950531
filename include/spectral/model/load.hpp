#pragma once

// Reads a model. A checksum only shows that the bytes are as written, so every field is checked
// before it is used as a size, a place or a coordinate.

#include "spectral/model/save.hpp"

namespace spectral {

/// The caller's code that a model was fitted with. No file can hold it, so `load` needs it again.
template <class Scalar>
struct OwnCode {
  using Row = Eigen::Map<const Eigen::Matrix<Scalar, 1, Eigen::Dynamic>>;

  std::function<double(const Row&, const Row&)> metric{};  ///< As given to `with_metric`.
  IndexBuilder<Scalar> index{};                            ///< As given to `with_index`.
};

namespace detail {

template <class Scalar>
class ModelLoader {
 public:
  ModelLoader(std::istream& stream, const OwnCode<Scalar>& own)
      : in_(stream, model_kind), own_(own) {}

  /// The model, and the numbers of its clusters.
  std::pair<Trained<Scalar>, std::vector<int>> load(Options options) {
    Spacing& spacing = model_.spacing;
    read_frame(spacing.frame);
    const Coordinates points = spacing.frame.vocabulary ? read_sparse() : read_dense();
    Array<int> rows = read_points();
    options.search = spacing.search = choice(Search::approximate);
    options.seed = spacing.seed = in_.number<std::uint64_t>();
    const auto effort = in_.number<std::int64_t>();
    in_.require(effort >= 0 && effort <= std::numeric_limits<int>::max(), "a false search effort");
    auto numbers = in_.list<std::vector<int>>();
    read_clusters(std::ssize(numbers));
    in_.require(are_cluster_numbers(numbers), "the clusters' numbers are not distinct");
    in_.finish();

    Run run(options);
    run.enter(Stage::search);
    spacing.space = space_of(points, std::move(rows), run);
    spacing.space->set_effort(effort == 0 ? full_effort : static_cast<Index>(effort));
    run.finish();
    return {std::move(model_), std::move(numbers)};
  }

 private:
  static constexpr double most = std::numeric_limits<double>::max();

  template <class Choice>
  Choice choice(Choice last) {
    const auto value = in_.number<std::uint8_t>();
    in_.require(value <= static_cast<std::uint8_t>(last), "it names an unknown choice");
    return static_cast<Choice>(value);
  }

  template <class Items>
  Items list_within(double least, double largest, Index size, std::string_view what) {
    auto items = in_.list<Items>();
    const auto fits = [=](double item) { return is_within(item, least, largest); };
    in_.require(std::ssize(items) == size && std::all_of(items.begin(), items.end(), fits),
                text("its ", what, " are too few, too many or out of range"));
    return items;
  }

  Array<Scalar> scalars() {
    if (!narrower_) return in_.list<Array<Scalar>>();
    Array<Scalar> wide;
    for (const float value : in_.list<Array<float>>()) wide.push_back(value);
    return wide;
  }

  RowMatrix<Scalar> scalar_matrix() {
    if (!narrower_) return in_.matrix<Scalar>();
    return in_.matrix<float>().template cast<Scalar>();
  }

  void read_frame(Frame& frame) {
    const auto bytes = in_.number<std::uint8_t>();
    in_.require(bytes == 4 || bytes == 8, "its numbers are neither float nor double");
    if (bytes > sizeof(Scalar)) {
      fail<FormatError>("cannot load the model: it holds doubles, so it needs Model<double>");
    }
    narrower_ = bytes < sizeof(Scalar);
    frame.scaling = choice(Scaling::standardized);
    frame.measure = choice(Measure::own);
    frame.own_index = choice(true);
    if (choice(true)) frame.vocabulary.emplace();
    const bool standardized = frame.scaling == Scaling::standardized;
    in_.require(!frame.vocabulary ||
                    (frame.measure == Measure::euclidean && !frame.own_index && !standardized),
                "its metric does not suit sparse rows");
    check_own(frame.measure == Measure::own, bool{own_.metric}, "metric");
    check_own(frame.own_index, bool{own_.index}, "index");
    const auto columns = in_.number<std::int64_t>();
    in_.require(columns >= 1 && columns <= std::numeric_limits<int>::max(), "a false column count");
    frame.columns = static_cast<Index>(columns);
    frame.unit = in_.number<double>();
    in_.require(is_within(frame.unit, 1e-305, 1e305), "a false unit");
    frame.means =
        list_within<Array<double>>(-most, most, standardized ? frame.columns : 0, "means");
    frame.spreads = list_within<Array<double>>(0, most, frame.means.size(), "spreads");
  }

  static void check_own(bool needed, bool given, std::string_view what) {
    if (needed && !given) {
      fail("the model was fitted with_", what, ", and a file cannot hold your own ", what,
           "; give it again, as in Model::load(stream, {.", what, " = yours})");
    }
    if (given && !needed) fail("the model was not fitted with_", what, "; load it without one");
  }

  void check_coordinates(const Scalar* values, Index size) const {
    in_.require(is_within(magnitude(values, size), 0, 1e101), "a coordinate is out of range");
  }

  Coordinates read_dense() {
    const Frame& frame = model_.spacing.frame;
    Dense<Scalar> points = owning<Scalar>(scalar_matrix());
    in_.require(points.cols == frame.columns, "the points have a false column count");
    if (frame.measure != Measure::own) check_coordinates(points.data, points.rows * points.cols);
    rows_ = points.rows;
    return points;
  }

  Coordinates read_sparse() {
    Frame& frame = model_.spacing.frame;
    const auto ascend = [](Span<const int> items, Index bound) {
      return items.empty() ||
             (items[0] >= 0 && items[items.size() - 1] < bound &&
              std::adjacent_find(items.begin(), items.end(), std::greater_equal{}) == items.end());
    };
    auto columns = in_.list<Array<int>>();
    in_.require(ascend(columns, frame.columns), "the columns in use are out of order or range");
    frame.vocabulary.emplace(std::move(columns));
    SparseRows<Scalar> points{.starts = Array<Index>(1, 0), .term_count = frame.vocabulary->size()};
    const auto sizes = in_.list<Array<int>>();
    points.terms = in_.list<Array<int>>();
    points.values = scalars();
    check_coordinates(points.values.data(), points.values.size());
    for (const int size : sizes) {
      const Index first = points.starts.back();
      in_.require(size >= 0 && size <= points.terms.size() - first &&
                      ascend({points.terms.data() + first, size}, points.term_count),
                  "a sparse row is out of order or range");
      points.starts.push_back(first + size);
    }
    in_.require(
        points.starts.back() == points.terms.size() && points.values.size() == points.terms.size(),
        "the sparse rows have a false size");
    measure_rows(points);
    rows_ = points.size();
    return std::make_shared<const SparseRows<Scalar>>(std::move(points));
  }

  // The row of each point, and its spacing.
  Array<int> read_points() {
    auto rows = in_.list<Array<int>>();
    in_.require(!rows.empty() && rows_ <= most_points, "a false number of points");
    Array<std::uint8_t> seen(rows_, 0);
    for (const int row : rows) {
      in_.require(row >= 0 && row < rows_ && seen[row]++ == 0, "a point has a false row");
    }
    model_.spacing.close = list_within<Array<double>>(0, most, rows.size(), "spacings");
    model_.spacing.reach = list_within<Array<double>>(0, most, rows.size(), "reaches");
    return rows;
  }

  void read_clusters(Index clusters) {
    in_.require(clusters >= 1 && clusters <= rows_, "a false number of clusters");
    Territories& lands = model_.territories;
    const Frame& frame = model_.spacing.frame;
    const Index count = has_territories(frame) ? clusters : 0;
    lands.centers = in_.matrix<double>();
    in_.require(lands.centers.rows() == count && lands.centers.size() == count * frame.columns,
                "the clusters' means have a false size");
    lands.radii = list_within<Array<double>>(0, most, count, "radii");
    Result<Scalar>& result = model_.result;
    result.clusters = static_cast<int>(clusters);
    result.labels = list_within<std::vector<int>>(0, result.clusters - 1, rows_, "labels");
    result.confidence = list_within<std::vector<float>>(0, 1, rows_, "confidences");
    const Array<Scalar> eigenvalues = scalars();
    result.eigenvalues = Eigen::Map<const Vector<Scalar>>(eigenvalues.data(), eigenvalues.size());
    result.embedding = scalar_matrix();
    result.report = read_report(in_);
  }

  std::shared_ptr<const Space> space_of(const Coordinates& coordinates, Array<int> rows, Run& run) {
    const Frame& frame = model_.spacing.frame;
    if (frame.vocabulary) {
      return sparse_space(std::get<Sparse<Scalar>>(coordinates), std::move(rows), run);
    }
    const auto& points = std::get<Dense<Scalar>>(coordinates);
    const RowMetric<Scalar> metric = on_addresses<Scalar>(own_.metric);
    if (frame.own_index) {
      return index_space(points, std::move(rows), frame.measure, metric, own_.index, run);
    }
    if (frame.measure == Measure::euclidean)
      return euclidean_space(points, std::move(rows), Order::given, run);
    if (frame.measure == Measure::manhattan) return manhattan_space(points, std::move(rows), run);
    return std::make_shared<MetricSpace<Scalar, RowMetric<Scalar>>>(points, std::move(rows),
                                                                    metric);
  }

  store::Reader in_;
  const OwnCode<Scalar>& own_;
  Trained<Scalar> model_;
  bool narrower_ = false;  // whether the stream holds floats, and the model doubles
  Index rows_ = 0;
};

template <class Scalar>
std::pair<Trained<Scalar>, std::vector<int>> load_model(std::istream& stream,
                                                        const OwnCode<Scalar>& own,
                                                        const Options& options) {
  return ModelLoader<Scalar>(stream, own).load(options);
}

}  // namespace detail
}  // namespace spectral
