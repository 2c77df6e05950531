#pragma once

#include "spectral/space/cells/all_neighbors.hpp"
#include "spectral/space/cells/refine.hpp"
#include "spectral/space/point_space.hpp"

namespace spectral::detail {

/// Whether a space must number its points as they are given.
enum class Order : std::uint8_t { given, any };

/// Euclidean search in high dimension, on blocked products of rounded points.
template <class Scalar>
class CellSpace final : public PointSpace<Scalar> {
 public:
  /// The cells do not depend on the order of `rows`, so a loaded model has those of its fit.
  CellSpace(Dense<Scalar> points, Array<int> rows, Run& run, Order order = Order::given)
      : PointSpace<Scalar>(std::move(points), ascending(rows)),
        cells_(addresses_of(this->points(), this->rows()), this->points().cols, run) {
    refine_cells(cells_, this->rows().data(), run);
    Array<int> number(rows.size());
    if (order == Order::any && rows.size() >= least_for_cell_order) {
      for (int i = 0; i < rows.size(); ++i) rows[number[i] = cells_.place_of(i)] = this->rows()[i];
    } else {
      for (int i = 0; i < rows.size(); ++i)
        number[std::ranges::lower_bound(this->rows(), rows[i]) - this->rows().begin()] = i;
    }
    cells_.renumber_points(number);
    this->reorder(std::move(rows));
  }

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& run) const override {
    return std::make_shared<CellSpace>(this->points(), std::move(rows), run);
  }

  void distances(int i, Span<const int> others, double* out) const override {
    constexpr Index batch = 32;
    std::array<Address, batch> addresses;
    for (Index first = 0; first < others.size(); first += batch) {
      const Index count = std::min(batch, others.size() - first);
      for (Index t = 0; t < count; ++t) addresses.data()[t] = this->point(others[first + t]);
      squared_distances(this->point(i), {addresses.data(), count}, cells_.dimensions(),
                        out + first);
    }
    for (Index t = 0; t < others.size(); ++t) out[t] = std::sqrt(out[t]);
  }

  NeighborTable nearest(int count, Run& run) const override {
    run.require_memory(20.0 * this->size() * (count + 8),
                       text("a search for ", count, " neighbours"), "use fewer neighbours");
    const AllNeighbors search(cells_, this->rows().data(), count, run);
    this->set_effort(search.probes());
    return search.table();
  }

  NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                       double limit, bool exact, Run& run) const override {
    const Array<Address> addresses = addresses_of(queries, chosen);
    const bool rough = !exact && cells_.precision() != Precision::shorts;
    return search_cells(cells_, this->rows().data(),
                        {addresses, {}, count, limit, exact ? full_effort : this->effort(), rough},
                        run);
  }

  NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const override {
    if (queries.size() <= 32) return Space::nearest_among(targets, queries, count, limit, run);
    // Not a subspace, as refining its cells would not pay for one search.
    const Array<int> rows = this->rows_at(targets);
    const Cells cells(addresses_of(this->points(), rows), cells_.dimensions(), run);
    const Array<Address> addresses = addresses_of(this->points(), this->rows_at(queries));
    NeighborTable table = search_cells(cells, rows.data(), {addresses, {}, count, limit}, run);
    for (Index q = 0; q < queries.size(); ++q) {
      for (int& neighbor : table.neighbors(q)) neighbor = neighbor < 0 ? -1 : targets[neighbor];
    }
    return table;
  }

  void within(double radius, Span<const int> queries, Space::Found found, Run& run) const override {
    const Array<Address> addresses = addresses_of(this->points(), this->rows_at(queries));
    Array<Array<int>> neighbors(queries.size());
    Array<Array<double>> lengths(queries.size());
    const auto bound = [&](Index) { return radius * radius * (1 + 1e-12); };
    const auto visit = [&](Index q, int j, double squared) {
      if (j == queries[q] || std::sqrt(squared) > radius) return;
      neighbors[q].push_back(j);
      lengths[q].push_back(std::sqrt(squared));
    };
    visit_near(cells_, addresses, full_effort, {bound, visit, 0}, run);
    for (Index q = 0; q < queries.size(); ++q) found(queries[q], neighbors[q], lengths[q]);
  }

 private:
  // With this many points the solver's vectors outgrow the cache, unless near points have near
  // numbers.
  static constexpr Index least_for_cell_order = 1 << 15;

  static Array<int> ascending(Array<int> rows) {
    if (!std::ranges::is_sorted(rows)) std::sort(rows.begin(), rows.end());
    return rows;
  }

  static Array<Address> addresses_of(const Dense<Scalar>& points, Span<const int> rows) {
    Array<Address> addresses(rows.size());
    for (Index i = 0; i < rows.size(); ++i) addresses[i] = points.row(rows[i]);
    return addresses;
  }

  Cells cells_;
};

}  // namespace spectral::detail
