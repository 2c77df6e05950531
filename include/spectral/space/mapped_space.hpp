#pragma once

#include "spectral/space/space.hpp"

namespace spectral::detail {

/// Another space under other numbers and in another unit. Several numbers may name one point: the
/// search then runs once for all copies, which would otherwise make a kd-tree quadratic.
class MappedSpace final : public Space {
 public:
  MappedSpace(std::shared_ptr<const Space> inner, Array<int> rows, Array<int> point_of, double unit)
      : Space(std::move(rows)),
        inner_(std::move(inner)),
        point_of_(std::move(point_of)),
        copies_(point_of_, inner_->size()),
        unit_(unit) {}

  [[nodiscard]] bool measurable() const override { return inner_->measurable(); }
  [[nodiscard]] int most_neighbors() const override {
    return inner_->most_neighbors() + size() - inner_->size();
  }
  [[nodiscard]] double unrelated() const override { return inner_->unrelated() * unit_; }

  [[nodiscard]] Index columns() const override { return inner_->columns(); }
  [[nodiscard]] bool has_units() const override { return inner_->has_units(); }
  [[nodiscard]] bool is_sparse() const override { return inner_->is_sparse(); }
  void read(int i, double* out) const override { inner_->read(point_of_[i], out); }
  void add(int i, double weight, double* sum) const override {
    inner_->add(point_of_[i], weight, sum);
  }
  [[nodiscard]] double squared_length(int i) const override {
    return inner_->squared_length(point_of_[i]);
  }
  void multiply(Span<const int> chosen, const RowMatrix<double>& right,
                double* out) const override {
    inner_->multiply(points_at(chosen), right, out);
  }

  void distances(int i, Span<const int> others, double* out) const override {
    constexpr Index batch = 64;
    std::array<int, batch> points;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (Index first = 0; first < others.size(); first += batch) {
      const Index count = std::min(batch, others.size() - first);
      for (Index t = 0; t < count; ++t) points.data()[t] = point_of_[others[first + t]];
      inner_->distances(point_of_[i], {points.data(), count}, out + first);
    }
    for (Index t = 0; t < others.size(); ++t) out[t] *= unit_;
  }

  NeighborTable nearest(int count, Run& run) const override {
    const int distinct = std::min(count, inner_->most_neighbors());
    const NeighborTable inner = distinct > 0 ? inner_->nearest(distinct, run) : NeighborTable();
    NeighborTable table(size(), count, run);
    run.parallel_for(size(), grain_for(4 * Index{count}), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        Nearest list(table, i, rows().data());
        offer(list, copies_[point_of_[i]], 0, count, i);
        for (int t = 0; t < distinct; ++t) {
          offer(list, copies_[inner.neighbors(point_of_[i])[t]], inner.distances(point_of_[i])[t],
                count, i);
        }
      }
    });
    return table;
  }

  NeighborTable nearest_among(Span<const int> targets, Span<const int> queries, int count,
                              double limit, Run& run) const override {
    const Array<int> point_of_target = points_at(targets);
    const Groups target_copies(point_of_target, inner_->size());
    Array<int> present;
    for (int point = 0; point < inner_->size(); ++point) {
      if (!target_copies[point].empty()) present.push_back(point);
    }
    const NeighborTable inner =
        inner_->nearest_among(present, points_at(queries), count, limit / unit_, run);
    NeighborTable table(queries.size(), count, run);
    for (Index q = 0; q < queries.size(); ++q) {
      Nearest list(table, q, rows().data(), limit);
      for (int t = 0; t < count && inner.neighbors(q)[t] >= 0; ++t) {
        const Span<const int> copies = target_copies[inner.neighbors(q)[t]];
        for (const int copy : copies.slice(0, std::min<Index>(count, copies.size()))) {
          list.offer(targets[copy], inner.distances(q)[t] * unit_);
        }
      }
    }
    return table;
  }

  void within(double radius, Span<const int> queries, Found found, Run& run) const override {
    Array<int> neighbors;
    Array<double> lengths;
    const int* query = queries.data();
    inner_->within(radius / unit_, points_at(queries),
                   [&](int point, Span<const int> nearby, Span<const double> apart) {
      neighbors.clear();
      lengths.clear();
      for (Index t = -1; t < nearby.size(); ++t) {
        for (const int j : copies_[t < 0 ? point : nearby[t]]) {
          if (j == *query) continue;
          neighbors.push_back(j);
          lengths.push_back(t < 0 ? 0 : apart[t] * unit_);
        }
      }
      found(*query++, neighbors, lengths);
    }, run);
  }

 private:
  void offer(Nearest& list, Span<const int> copies, double distance, int count, Index self) const {
    for (const int j : copies.slice(0, std::min<Index>(count + 1, copies.size()))) {
      if (j != self) list.offer(j, distance * unit_);
    }
  }

  [[nodiscard]] Array<int> points_at(Span<const int> numbers) const {
    Array<int> points(numbers);
    for (int& item : points) item = point_of_[item];
    return points;
  }

  std::shared_ptr<const Space> inner_;
  Array<int> point_of_;
  Groups copies_;
  double unit_;
};

}  // namespace spectral::detail
