#pragma once

#include "spectral/space/cells/join.hpp"
#include "spectral/space/point_space.hpp"

namespace spectral::detail {

/// Euclidean search in high dimension, on blocked matrix products.
template <class Scalar>
class CellSpace final : public PointSpace<Scalar> {
 public:
  CellSpace(Dense<Scalar> points, Array<int> rows, Run& run)
      : PointSpace<Scalar>(std::move(points), std::move(rows)),
        cells_(this->points(), this->rows(), run) {}

  std::shared_ptr<const Space> subspace(Array<int> rows, Run& run) const override {
    return std::make_shared<CellSpace>(this->points(), std::move(rows), run);
  }

  void distances(int i, Span<const int> others, double* out) const override {
    for (const int j : others) {
      *out++ = std::sqrt(squared_distance(this->point(i), this->point(j), cells_.dimensions()));
    }
  }

  NeighborTable nearest(int count, Run& run) const override {
    CellJoin<Scalar> join(cells_, count, run);
    const bool exact = !join_until_good_enough(join, count, run);
    NeighborTable table(this->size(), count, run);
    Array<std::uint8_t> certain(this->size());
    run.parallel_for(this->size(), 64, [&](Index begin, Index end) {
      for (Index place = begin; place < end; ++place) {
        Nearest list(table, cells_.point_at(place), this->rows().data());
        certain[place] = join.settle(place, list) || (!exact && list.bound() < unlimited);
        list.take_roots();
      }
    });
    // Ties, and distances too close for float, leave a few lists in doubt.
    Array<int> doubtful;
    for (Index place = 0; place < this->size(); ++place) {
      if (certain[place] == 0) doubtful.push_back(cells_.point_at(place));
    }
    const NeighborTable again = exact_neighbors(doubtful, count, run);
    for (Index q = 0; q < doubtful.size(); ++q) {
      std::copy_n(again.neighbors(q).data(), count, table.neighbors(doubtful[q]).data());
      std::copy_n(again.distances(q).data(), count, table.distances(doubtful[q]).data());
    }
    return table;
  }

  NeighborTable search(const Dense<Scalar>& queries, Span<const int> chosen, int count,
                       double limit, bool exact, Run& run) const override {
    Array<const Scalar*> addresses(chosen.size());
    for (Index q = 0; q < chosen.size(); ++q) addresses[q] = queries.row(chosen[q]);
    return search_for(addresses, {}, count, limit, exact ? cells_.count() : probes_, run);
  }

  NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const override {
    return this->search_subset(targets, queries, count, limit, run);
  }

  void within(double radius, Span<const int> queries, Space::Found found, Run& run) const override {
    Array<Array<int>> neighbors(queries.size());
    Array<Array<double>> lengths(queries.size());
    visit_near(addresses_of(queries), cells_.count(), run, [&](Index) {
      return radius * radius * (1 + 1e-12);
    }, [&](Index q, int j, double squared) {
      if (j == queries[q] || std::sqrt(squared) > radius) return;
      neighbors[q].push_back(j);
      lengths[q].push_back(std::sqrt(squared));
    });
    for (Index q = 0; q < queries.size(); ++q) found(queries[q], neighbors[q], lengths[q]);
  }

 private:
  using Addresses = Span<const Scalar* const>;

  // Returns whether it stopped early. The recall must clear its goal by two standard errors.
  bool join_until_good_enough(CellJoin<Scalar>& join, int count, Run& run) const {
    constexpr Index sample_size = 192;
    const Search search = run.options().search;
    const double n = this->size();
    // The fewer the points, the more a missed edge moves the clusters, and the less it costs to
    // find.
    const double goal = n <= 20000 ? 0.97 : 0.95;
    const auto cost = static_cast<double>(cells_.dimensions() + 32);
    Array<int> sample;
    NeighborTable truth;
    for (Index partners = 4, total = 0;; total += partners) {
      const double left = join.work_left();
      if (left == 0) return false;
      const bool pays =
          left * cost > 3e9 &&
          left > join.work_done() / 2 + 4 * sample_size * n * (sample.empty() ? 1 : 0);
      if (search == Search::exact || (search == Search::automatic && !pays)) {
        // A first round among near cells tightens the bounds, unless there are few in all.
        partners = total == 0 && cells_.count() > 32 ? 4 : cells_.count();
      } else if (total >= 8) {
        if (sample.empty()) {
          sample = Random(run.options().seed).sample(this->size(), sample_size);
          Array<int> points(sample);
          for (int& place : points) place = cells_.point_at(place);
          truth = exact_neighbors(points, count, run);
        }
        const auto [recall, error] = recall_of(join, sample, truth, run);
        if (recall - 2 * error >= goal) {
          run.report().search = Search::approximate;
          run.report().recall = recall;
          probes_ = total;
          return true;
        }
        partners = std::max<Index>(2, total / (recall > goal - 0.02 ? 5 : 2));
      }
      join.round(partners, partners < cells_.count()
                               ? static_cast<double>(total + partners) /
                                     static_cast<double>(total + partners + 20)
                               : 1);
    }
  }

  // The mean share of true neighbours that the sampled places have, and its standard error.
  std::pair<double, double> recall_of(const CellJoin<Scalar>& join, const Array<int>& sample,
                                      const NeighborTable& truth, Run& run) const {
    const NeighborTable found(sample.size(), truth.count(), run);
    double sum = 0;
    double squares = 0;
    for (Index s = 0; s < sample.size(); ++s) {
      Nearest list(found, s, this->rows().data());
      join.settle(sample[s], list);
      list.take_roots();
      const Span<double> lengths = found.distances(s);
      const double share =
          static_cast<double>(std::upper_bound(lengths.begin(), lengths.end(),
                                               truth.distances(s)[truth.count() - 1]) -
                              lengths.begin()) /
          truth.count();
      sum += share;
      squares += share * share;
    }
    const auto size = static_cast<double>(sample.size());
    return {sum / size, std::sqrt(std::max(0.0, squares - sum * sum / size)) / size};
  }

  [[nodiscard]] Array<const Scalar*> addresses_of(Span<const int> points) const {
    Array<const Scalar*> addresses(points.size());
    for (Index q = 0; q < points.size(); ++q) addresses[q] = this->point(points[q]);
    return addresses;
  }

  NeighborTable exact_neighbors(Span<const int> points, int count, Run& run) const {
    return search_for(addresses_of(points), points, count, unlimited, cells_.count(), run);
  }

  // `selves` is empty, or names for each query a point to leave out.
  NeighborTable search_for(Addresses queries, Span<const int> selves, int count, double limit,
                           Index probes, Run& run) const {
    NeighborTable table(queries.size(), count, run);
    run.parallel_for(queries.size(), std::clamp<Index>(queries.size() / 8, 96, 1024),
                     [&](Index begin, Index end) {
      Array<Nearest> lists;
      for (Index q = begin; q < end; ++q) {
        lists.push_back({table, q, this->rows().data(), limit * limit * (1 + 1e-12)});
      }
      visit_near(queries.slice(begin, end), probes, run, [&](Index q) { return lists[q].bound(); },
                 [&](Index q, int j, double squared) {
        if (selves.empty() || selves[begin + q] != j) lists[q].offer(j, squared);
      });
      for (const Nearest& list : lists) list.take_roots();
    });
    return table;
  }

  // Calls `visit(q, j, squared distance)` for at least each point j within `bound(q)`, a squared
  // distance too, among the `probes` cells nearest to query q.
  void visit_near(Addresses queries, Index probes, Run& run, Callback<double(Index)> bound,
                  Callback<void(Index, int, double)> visit) const {
    if (queries.empty()) return;
    const RowMatrix<float> apart = cells_.center_bounds(queries);
    Array<Index> home(queries.size());
    Array<float> horizon(queries.size());
    for (Index q = 0; q < queries.size(); ++q) {
      Array<float> order(Span<const float>(&apart(q, 0), apart.cols()));
      home[q] = std::min_element(order.begin(), order.end()) - order.begin();
      const auto last = order.begin() + std::min(probes, order.size()) - 1;
      std::nth_element(order.begin(), last, order.end());
      horizon[q] = *last;
    }
    // Each query's nearest cell goes first, to give it a tight bound for the others.
    for (const bool at_home : {true, false}) {
      for (Index cell = 0; cell < cells_.count(); ++cell) {
        Array<int> nearby;
        for (int q = 0; q < queries.size(); ++q) {
          if ((home[q] == cell) != at_home) continue;
          const double needed = cells_.radius(cell) + std::sqrt(bound(q));
          const bool in_sight = !(apart(q, cell) > horizon[q]) || needed == unlimited;
          if (in_sight && !(apart(q, cell) > cells_.to_bound(needed * needed))) nearby.push_back(q);
        }
        if (!nearby.empty()) visit_cell(cell, queries, nearby, bound, visit);
        run.advance();
      }
    }
  }

  void visit_cell(Index cell, Addresses queries, const Array<int>& nearby,
                  Callback<double(Index)> bound, Callback<void(Index, int, double)> visit) const {
    Array<const Scalar*> columns(nearby.size());
    for (Index c = 0; c < nearby.size(); ++c) columns[c] = queries[nearby[c]];
    Tile<Scalar> tile = cells_.tile(columns, cells_.center(cell));
    Array<float> bounds(tile.width(), -1.0F);
    for (Index c = 0; c < nearby.size(); ++c) bounds[c] = cells_.to_bound(bound(nearby[c]));
    const Index first = cells_.start(cell);
    const Array<float> none(cells_.size(cell), -std::numeric_limits<float>::infinity());
    tile.compare(cells_.addresses(cell), none.data(), bounds.data(),
                 [&](Index r, Index c, float low) {
      if (low > bounds[c]) return;
      visit(nearby[c], cells_.point_at(first + r),
            squared_distance(columns[c], cells_.address_at(first + r), cells_.dimensions()));
      bounds[c] = cells_.to_bound(bound(nearby[c]));
    }, [] { return 0; });
  }

  Cells<Scalar> cells_;
  // The cells that an approximate search visits for a new point. Set during the fit only.
  mutable Index probes_ = most_points;
};

}  // namespace spectral::detail
