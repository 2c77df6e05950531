#pragma once

#include <vector>

#include "spectral/space/precompiled.hpp"
#include "spectral/summary/file.hpp"
#include "spectral/summary/precompiled.hpp"

namespace spectral {

/// Points that each stand for some rows, in the order of each one's earliest row.
template <class Scalar>
struct Representatives {
  RowMatrix<Scalar> points{};  ///< The mean of the rows; under the cosine, of their unit vectors.
  std::vector<double> weights{};  ///< The number of rows, or the sum of their weights.
  std::vector<double> radii{};    ///< The root of their mean squared distance to the point.
};

/// A bounded set of weighted representatives of any number of rows, for `fit_model`.
///
/// Rows are kept as they are until there are more than the capacity. Then neighbours are merged,
/// by Ward's criterion (1963) but to even weights, and the most isolated points are spared. A row
/// costs O(columns log capacity) time, and memory depends on the capacity alone. Neither the number
/// of threads nor how the rows are cut into chunks changes the result.
template <class Scalar>
class Summary {
  static_assert(std::same_as<Scalar, float> || std::same_as<Scalar, double>,
                "spectral: a summary holds float or double");

 public:
  /// Takes memory only as rows arrive.
  explicit Summary(Index capacity) : state_{capacity} {
    if (capacity < 1 || capacity > detail::most_capacity) {
      detail::fail("the capacity is ", capacity, "; it must be from 1 to ", detail::most_capacity);
    }
  }

  /// The most bytes that a summary holds at once, during `add`.
  [[nodiscard]] static double bytes_for(Index capacity, Index columns) {
    constexpr double beside_coordinates = 96;  // a weight, a radius and the work of a reduction
    const double point = static_cast<double>(columns) * sizeof(Scalar) + beside_coordinates;
    return (detail::pool_multiple + 1) * static_cast<double>(capacity) * point;
  }

  [[nodiscard]] Index capacity() const { return state_.capacity; }
  /// The rows that were added, here or to a summary that was merged in.
  [[nodiscard]] std::int64_t rows() const { return state_.rows; }
  /// The number of representatives.
  [[nodiscard]] Index size() const { return std::min(state_.pool.size(), capacity()); }
  /// The first rows fix these two.
  [[nodiscard]] Index columns() const { return state_.pool.columns; }
  [[nodiscard]] bool is_cosine() const { return state_.cosine; }

  /// Adds dense rows, bare or as `cosine(chunk)`, each with its entry of `Options::weights` if any.
  /// Bad input throws `std::invalid_argument` and adds nothing. After `Cancelled` or
  /// `MemoryLimitError`, the first rows may have been added: `rows()` tells.
  template <Input Points>
  void add(const Points& chunk, const Options& options = {}) {
    const auto data = detail::as_data(chunk);
    if (data.coordinates() == nullptr) {
      detail::fail("a summary takes dense rows, under the Euclidean distance or the cosine");
    }
    add_rows(*data.coordinates(), data.scaling == detail::Scaling::unit_sphere, options);
  }

  /// Adds the rows of `other`, which may have another capacity. If it throws, nothing has changed.
  void merge(const Summary& other, const Options& options = {}) {
    if (other.rows() == 0) return;
    Run run(options);
    check_match("the other summary has", other.columns(), other.is_cosine());
    const detail::Pool<Scalar>& pool = other.state_.pool;
    const bool in_place = this != &other && state_.pool.size() + pool.size() <= most_held();
    Summary spare = in_place ? Summary(capacity()) : *this;
    Summary& joined = in_place ? *this : spare;
    joined.append(pool.size(), pool.columns, other.is_cosine(), run, [&](Index i, Scalar* point) {
      std::copy_n(pool.point(i), pool.columns, point);
      return std::pair(pool.weights[i], pool.radii[i]);
    });
    joined.state_.rows += other.rows();
    if (!in_place) *this = std::move(spare);
  }

  /// Merges what is waiting, up to twice the capacity in points, so that `save` writes less.
  void compact(const Options& options = {}) {
    Run run(options);
    if (state_.pool.size() > capacity()) reduce(run);
  }

  [[nodiscard]] Representatives<Scalar> representatives(const Options& options = {}) const {
    const auto copy_of = [](const detail::Pool<Scalar>& pool) {
      return Representatives<Scalar>{
          Eigen::Map<const RowMatrix<Scalar>>(pool.point(0), pool.size(), pool.columns),
          {pool.weights.begin(), pool.weights.end()},
          {pool.radii.begin(), pool.radii.end()}};
    };
    Run run(options);
    if (state_.pool.size() <= capacity()) return copy_of(state_.pool);
    return copy_of(detail::reduced(state_.pool, capacity(), run));
  }

  /// Writes to a binary stream, or throws `std::runtime_error`.
  void save(std::ostream& out) const { detail::write_summary(out, state_); }

  /// Reads a summary of either scalar, which goes on as the saved one would. Throws `FormatError`.
  [[nodiscard]] static Summary load(std::istream& in) {
    Summary summary(1);
    summary.state_ = detail::read_summary<Scalar>(in);
    return summary;
  }

 private:
  [[nodiscard]] Index most_held() const { return detail::pool_multiple * capacity(); }

  void check_match(std::string_view what, Index given_columns, bool directions) const {
    if (rows() > 0 && given_columns != columns()) {
      detail::fail(what, " ", given_columns, " columns; the summary has ", columns());
    }
    if (rows() > 0 && directions != is_cosine()) {
      detail::fail(what, " another metric; the summary's rows were added ",
                   is_cosine() ? "as cosine(chunk)" : "under the Euclidean distance");
    }
  }

  template <class Given>
  void add_rows(const detail::Dense<Given>& chunk, bool directions, const Options& options) {
    Run run(options);
    run.enter(Stage::search);
    if (chunk.rows > 0) check_match("the chunk has", chunk.cols, directions);
    detail::check_chunk<Scalar>(chunk, directions, run);
    const Span<const double> weights = options.weights;
    append(chunk.rows, chunk.cols, directions, run, [&](Index i, Scalar* point) {
      for (Index j = 0; j < chunk.cols; ++j) point[j] = static_cast<Scalar>(chunk(i, j));
      if (directions) detail::normalize(point, chunk.cols);
      ++state_.rows;
      return std::pair(weights.empty() ? 1 : weights[i], 0.0);
    });
    run.finish();
  }

  // `write(i, point)` fills in a point, and returns its weight and radius.
  template <class Write>
  void append(Index count, Index given_columns, bool directions, Run& run, const Write& write) {
    detail::Pool<Scalar>& pool = state_.pool;
    for (Index done = 0; done < count;) {
      run.advance(static_cast<double>(done) / static_cast<double>(count));
      if (pool.size() == most_held()) reduce(run);
      const Index start = pool.size();
      const Index end = std::min(most_held(), start + count - done);
      // The last step of growth is from at most the capacity, so that both copies fit the budget.
      const auto room = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(end)));
      detail::Pool<Scalar> first{given_columns};
      (start == 0 ? first : pool).reserve(room > capacity() ? most_held() : room);
      if (start == 0) state_ = {capacity(), 0, directions, std::move(first)};
      pool.resize(end);
      for (Index at = start; at < end; ++at) {
        std::tie(pool.weights[at], pool.radii[at]) = write(done++, pool.point(at));
      }
    }
  }

  // A copy, unlike a move, leaves the pool its room.
  void reduce(Run& run) {
    const detail::Pool<Scalar> fewer = detail::reduced(state_.pool, capacity(), run);
    state_.pool = fewer;
  }

  detail::Summarized<Scalar> state_;
};

}  // namespace spectral
