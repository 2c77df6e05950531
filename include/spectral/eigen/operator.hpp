#pragma once

#include <array>
#include <cstring>

#include "spectral/core/graph.hpp"
#include "spectral/core/multiply.hpp"

namespace spectral::detail {

/// P = M^-1 (D - W) + diag(potential), which is symmetric in the inner product that M defines.
/// Every Laplacian, and every coarse level of one, has this form.
class Operator {
 public:
  /// `component_of` numbers the components whose indicators are null vectors: all, or none.
  Operator(const Graph& graph, Array<double> mass, Array<double> potential, Array<int> component_of,
           int nullity)
      : graph_(&graph),
        mass_(std::move(mass)),
        potential_(std::move(potential)),
        component_of_(std::move(component_of)),
        component_share_(nullity, 1.0),
        per_total_(1 / sum_of(mass_.data(), mass_.size())) {
    if (nullity <= 1) return;
    std::fill(component_share_.begin(), component_share_.end(), 0.0);
    for (Index i = 0; i < component_of_.size(); ++i) component_share_[component_of_[i]] += share(i);
  }

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] int size() const { return graph_->size(); }
  [[nodiscard]] double mass(Index i) const { return mass_[i]; }
  [[nodiscard]] double potential(Index i) const { return potential_.empty() ? 0 : potential_[i]; }
  [[nodiscard]] bool has_potential() const { return !potential_.empty(); }
  /// The vertex's weight in inner products. The shares add up to one.
  [[nodiscard]] double share(Index i) const { return mass_[i] * per_total_; }
  /// P_ii: the Rayleigh quotient of the vertex alone.
  [[nodiscard]] double diagonal(Index i) const {
    return graph_->degrees()[i] / mass_[i] + potential(i);
  }

  /// About the median diagonal of the vertices that have an edge.
  [[nodiscard]] double typical_diagonal() const {
    constexpr int sample_size = 256;  // puts the median within a few percentiles
    Array<double> sample;
    for (Index i = 0; i < size(); i += 1 + size() / sample_size) {
      if (graph_->degrees()[i] > 0) sample.push_back(diagonal(i));
    }
    return sample.empty() ? 1 : median_of(std::move(sample));
  }

  [[nodiscard]] int nullity() const { return static_cast<int>(component_share_.size()); }
  [[nodiscard]] int component(Index i) const { return component_of_[i]; }
  [[nodiscard]] double component_share(Index c) const { return component_share_[c]; }

  /// Writes rows `begin` to `end` of P x to `out`. The width of x is a multiple of `lanes`.
  template <class Real>
  void apply(const RowMatrix<Real>& x, Index begin, Index end, Real* out) const {
    with_widest_vectors([&](auto bytes) {
      constexpr int full = decltype(bytes)::value / int{sizeof(Real)};
      constexpr int narrow = std::min(full, int{lanes});
      Index col = 0;
      if constexpr (full >= lanes) {
        for (; col + Index{4} * full <= x.cols(); col += Index{4} * full) {
          apply_panel<4, full>(x, col, begin, end, out);
        }
      }
      if constexpr (2 * full > lanes) {
        for (; col + Index{2} * full <= x.cols(); col += Index{2} * full) {
          apply_panel<2, full>(x, col, begin, end, out);
        }
      }
      if constexpr (full > lanes) {
        for (; col + full <= x.cols(); col += full) apply_panel<1, full>(x, col, begin, end, out);
      }
      for (; col < x.cols(); col += lanes) {
        apply_panel<lanes / narrow, narrow>(x, col, begin, end, out);
      }
    });
  }

 private:
  // Whether the rows that vertex i reads lie too far apart for the cache, as in a random graph.
  // Asking for them ahead then saves a quarter of the time.
  [[nodiscard]] bool is_scattered(Index i, Index row_bytes) const {
    constexpr Index cache_bytes = Index{1} << 19U;
    const Graph::Row edges = graph_->row(i);
    if (edges.size == 0 || 2 * edges.size > size()) return false;
    return (edges.neighbors[3 * edges.size / 4] - edges.neighbors[edges.size / 4]) * row_bytes >
           cache_bytes;
  }

  // Summing differences keeps tiny eigenvalues accurate in float, where D x - W x would cancel.
  template <int Packs, int Lanes, class Real>
  [[gnu::always_inline]] void apply_panel(const RowMatrix<Real>& x, Index col, Index begin,
                                          Index end, Real* out) const {
    using Lane = Pack<Real, Lanes>;
    constexpr Index ways = Packs > 2 ? 1 : 2;  // independent sums, to hide the adder's latency
    const Index width = x.cols();
    const Real* panel = x.data() + col;
    const bool scattered = begin < end && is_scattered(begin, width * Index{sizeof(Real)});
    for (Index i = begin; i < end; ++i) {
      const Graph::Row edges = graph_->row(i);
      const double per_mass = 1 / mass_[i];
      if (scattered) {
        graph_->for_each_neighbor(std::min(i + 2, end - 1),
                                  [&](int j, double) SPECTRAL_INLINE_LAMBDA {
          prefetch(panel + j * width, Index{Packs} * Lanes);
        });
      }
      // NOLINTBEGIN(modernize-avoid-c-arrays): a template argument would lose the vector attribute
      Lane own[std::size_t{Packs}];
      Lane sums[std::size_t{ways} * Packs] = {};
      // NOLINTEND(modernize-avoid-c-arrays)
#pragma GCC unroll 4
      for (Index p = 0; p < Packs; ++p) {
        std::memcpy(&own[p], panel + i * width + p * Lanes, sizeof(Lane));
      }
      const auto add = [&](Index e, Lane* sum) SPECTRAL_INLINE_LAMBDA {
        const auto weight = static_cast<Real>(edges.weights[e] * per_mass);
#pragma GCC unroll 4
        for (Index p = 0; p < Packs; ++p) {
          Lane other;
          std::memcpy(&other, panel + edges.neighbors[e] * width + p * Lanes, sizeof(Lane));
          sum[p] += (own[p] - other) * weight;
        }
      };
      Index e = 0;
      for (; e + 4 <= edges.size; e += 4) {
#pragma GCC unroll 4
        for (Index step = 0; step < 4; ++step) add(e + step, sums + step % ways * Packs);
      }
      for (; e < edges.size; ++e) add(e, sums);
#pragma GCC unroll 4
      for (Index p = 0; p < Packs; ++p) {
        Lane sum = own[p] * static_cast<Real>(potential(i));
        sum += sums[p];
        if constexpr (ways == 2) sum += sums[Packs + p];
        std::memcpy(out + (i - begin) * width + col + p * Lanes, &sum, sizeof(Lane));
      }
    }
  }

  const Graph* graph_;
  Array<double> mass_;
  Array<double> potential_;  // empty means zero
  Array<int> component_of_;
  Array<double> component_share_;
  double per_total_;
};

}  // namespace spectral::detail
