#pragma once

// A summary's state, and its fields in a saved stream.

#include "spectral/store/reader.hpp"
#include "spectral/store/writer.hpp"
#include "spectral/summary/checks.hpp"
#include "spectral/summary/pool.hpp"

namespace spectral::detail {

template <class Scalar>
struct Summarized {
  Index capacity = 0;
  std::int64_t rows = 0;
  bool cosine = false;
  Pool<Scalar> pool{};
};

inline constexpr store::Kind summary_kind{"summary", 1};

template <class Scalar>
void write_summary(std::ostream& out, const Summarized<Scalar>& state) {
  store::Writer writer(out, summary_kind);
  writer.number(std::uint8_t{sizeof(Scalar)});
  writer.number(static_cast<std::uint8_t>(state.cosine));
  writer.number(std::int64_t{state.capacity});
  writer.number(state.rows);
  writer.number(std::int64_t{state.pool.columns});
  writer.list(state.pool.coordinates);
  writer.list(state.pool.weights);
  writer.list(state.pool.radii);
  writer.finish();
}

template <class Scalar, class Stored>
Array<Scalar> read_coordinates(store::Reader& reader) {
  auto stored = reader.list<Array<Stored>>();
  const double largest = magnitude(stored.data(), stored.size());
  reader.require(is_within(largest, 0, largest_summarized<Stored>), "a coordinate is out of range");
  if constexpr (std::is_same_v<Scalar, Stored>) {
    return stored;
  } else {
    if (largest > largest_summarized<Scalar>) {
      fail<FormatError>("cannot load the summary as float: it has a coordinate of ", largest);
    }
    Array<Scalar> converted(stored.size());
    std::transform(stored.begin(), stored.end(), converted.begin(),
                   [](Stored value) { return static_cast<Scalar>(value); });
    return converted;
  }
}

template <class Scalar>
Summarized<Scalar> read_summary(std::istream& in) {
  store::Reader reader(in, summary_kind);
  const auto width = reader.number<std::uint8_t>();
  const auto metric = reader.number<std::uint8_t>();
  const auto capacity = reader.number<std::int64_t>();
  const auto rows = reader.number<std::int64_t>();
  const auto columns = reader.number<std::int64_t>();
  reader.require((width == 4 || width == 8) && metric <= 1, "its scalar or metric is unknown");
  reader.require(capacity >= 1 && capacity <= most_capacity, "its capacity is out of range");
  Pool<Scalar> pool{static_cast<Index>(columns),
                    width == 4 ? read_coordinates<Scalar, float>(reader)
                               : read_coordinates<Scalar, double>(reader),
                    reader.list<Array<double>>(), reader.list<Array<double>>()};
  reader.finish();

  const Index size = pool.size();
  const Index numbers = pool.coordinates.size();
  const bool shaped = size == 0 ? rows == 0 && columns == 0 && numbers == 0
                                : columns > 0 && numbers % size == 0 && numbers / size == columns;
  reader.require(
      shaped && pool.radii.size() == size && size <= rows && size <= pool_multiple * capacity,
      "its sizes disagree");
  for (Index i = 0; i < size; ++i) {
    reader.require(is_within(pool.weights[i], 1e-30, 1e50) && is_within(pool.radii[i], 0, 1e308),
                   "a weight or radius is out of range");
  }
  return {static_cast<Index>(capacity), rows, metric == 1, std::move(pool)};
}

}  // namespace spectral::detail
